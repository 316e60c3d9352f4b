import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def unavailable(reason):
    """Skip on a contributor's machine; in CI everything must run."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must not skip this test: {reason}")
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real data with right answers, kept beside the checkout."""
    if not (SHARED / "data").is_dir():
        unavailable("../shared/data is not beside this checkout")
    return SHARED / "data"

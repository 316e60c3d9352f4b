"""What benchmarks and tests use from outside the checkout."""

import os
import shutil
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
PAPER_DATA = SHARED / "data" / "dupre2020"


def find_chromium(*preferred: str) -> str | None:
    found = map(shutil.which, [*preferred, "chromium", "google-chrome"])
    return os.environ.get("CHROMIUM") or next(filter(None, found), None)

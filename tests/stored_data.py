"""Write the fixtures under tests/stored/, which every later version must open: `python -m tests.stored_data`.

Once a version is released, its fixtures stay as they are, and a new format adds files beside them.
"""

import json
import os
import tempfile
from pathlib import Path

STORED = Path(__file__).parent / "stored"


def write_archive(study):
    from affectbench.transfer.exporting import archive_save
    from affectbench.transfer.tables import VERSION
    from tests.study_content import content_of

    archive_save(study, STORED / f"study-{VERSION}.zip", lambda done: None)
    content = content_of(study)
    del content["intervals"]  # a later version may resample differently
    (STORED / f"study-{VERSION}.json").write_text(json.dumps(content, indent=1) + "\n")


def write_fixtures():
    """Needs an empty installation."""
    from foundation.models import User
    from tests.stored_folder import write_folder_fixtures
    from tests.whole_study import whole_study

    STORED.mkdir(exist_ok=True)
    owner = User.objects.create_user("owner")
    study = whole_study(owner)
    write_folder_fixtures()
    write_archive(study)


def main():
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith(("AFFECTBENCH_", "DATABASE_URL", "REDIS_URL"))]:
            del os.environ[name]
        os.environ["AFFECTBENCH_HOME"] = home
        from django.test.utils import setup_test_environment

        from affectbench.startup import open_installation

        open_installation()
        setup_test_environment()
        write_fixtures()


if __name__ == "__main__":
    main()

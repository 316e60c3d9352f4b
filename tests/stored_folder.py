"""The stored data folder and backup. `python -m tests.stored_folder` opens an installation and says what it finds."""

import gzip
import json
import tarfile
import tempfile
from hashlib import sha256
from pathlib import Path

STORED = Path(__file__).parent / "stored"
FOLDER, BACKUP, EXPECTED = (STORED / name for name in ("folder-1.tar.gz", "backup-1.tar.gz", "folder-1.json"))


def write_folder_fixtures():
    """Of this installation, which nothing else is using."""
    from django.conf import settings
    from django.db import connection

    from affectbench.backup.taking import backup_take

    with tempfile.TemporaryDirectory() as scratch:
        backup_take(Path(scratch) / "backup", lambda *_: None)
        BACKUP.write_bytes(gzip.compress((Path(scratch) / "backup").read_bytes()))
    connection.close()
    with tarfile.open(FOLDER, "w:gz") as folder:
        folder.add(
            settings.HOME, ".", filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False)
        )
    EXPECTED.write_text(json.dumps(found(), indent=1) + "\n")


def found():
    from django.apps import apps
    from django.conf import settings

    from annotation.models import Coder, Judgement, Study
    from evaluation.reports.stored import stored_report_open

    files = {str(path.relative_to(settings.MEDIA_ROOT)): path for path in settings.MEDIA_ROOT.rglob("*")}
    models = [model for app in ("annotation", "evaluation") for model in apps.get_app_config(app).get_models()]
    judgements = Judgement.objects.order_by("pk").values_list("coder__name", "clip__name", "label", "ratings")
    with stored_report_open(Study.objects.get().reports.exclude(file="").latest("pk").file) as report:
        figures = len(report.summary.figures)
    return {
        "key": settings.SECRET_KEY,
        "rows": {model._meta.label: model.objects.count() for model in models},
        "files": {name: sha256(path.read_bytes()).hexdigest() for name, path in files.items() if path.is_file()},
        "judgements": [json.dumps(row, sort_keys=True) for row in judgements],
        "tokens": sorted(Coder.objects.exclude(token_digest=None).values_list("token_digest", flat=True)),
        "figures_in_the_report": figures,
    }


if __name__ == "__main__":
    from affectbench.startup import open_installation

    open_installation()
    print(json.dumps(found()))

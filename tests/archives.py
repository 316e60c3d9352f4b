"""The stored archive, copies of it that were tampered with, and the steps that tests of archives share."""

import hashlib
import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from affectbench.transfer.tables import VERSION
from affectbench.transfer.writing import archive_write
from annotation.models import Study
from foundation.jobs import run_pending
from tests.stored_data import STORED
from tests.uploading import zipped

ARCHIVE = STORED / f"study-{VERSION}.zip"


def members_of(content=None):
    with zipfile.ZipFile(io.BytesIO(content or ARCHIVE.read_bytes())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows_of(members, table):
    return [json.loads(line) for line in members[f"tables/{table}.jsonl"].splitlines()]


def forged(replaced, **manifest):
    """With other members, and checksums to match."""
    members = members_of() | replaced
    original = json.loads(members.pop("manifest.json"))
    contents = {
        name: {"bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()} for name, data in members.items()
    }
    return zipped(members | {"manifest.json": json.dumps(original | {"contents": contents} | manifest)})


def with_row(table, at, path, value):
    """With one value changed, at a dotted path in a row."""
    rows = rows_of(members_of(), table)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    target = rows[at]
    for step in steps:
        target = target[step]
    target[last] = value
    return forged({f"tables/{table}.jsonl": "".join(f"{json.dumps(row)}\n" for row in rows).encode()})


def send(api, content):
    """Through the API. Returns the import as it stands once its job has run."""
    response = api.post("/api/imports/", {"files": SimpleUploadedFile("study.zip", content)})
    assert response.status_code == 202, response.content
    run_pending()
    return api.get(f"/api/imports/{response.json()['id']}/").json()


def imported(api, content=None):
    reply = send(api, content or ARCHIVE.read_bytes())
    assert reply["state"] == "ready", reply["job"]["outcome"]
    return Study.objects.get(pk=reply["study"])


def exported(study, progress=lambda done: None):
    archive_write(study.pk, file := io.BytesIO(), progress)
    return file.getvalue()

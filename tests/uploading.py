"""Sending files as a user does, and waiting for their jobs."""

import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from foundation.jobs import run_pending


def upload(api, study, kind, files, **options):
    """Send {name: text or bytes} through the API, run the jobs, and return them as the API shows them."""
    parts = [SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()]
    response = api.post(f"/api/studies/{study.pk}/{kind}/upload/", {"files": parts, **options})
    assert response.status_code == 202, response.content
    run_pending()
    study.refresh_from_db()
    return [api.get(f"/api/studies/{study.pk}/jobs/{job['id']}/").json() for job in response.json()]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def body(response):
    return b"".join(response.streaming_content)

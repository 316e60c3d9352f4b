"""Asking for a study's archive, making it, and handing it out."""

import tempfile
from pathlib import Path

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.text import slugify

from affectbench.transfer.container import Manifest
from affectbench.transfer.erasure import archive_remove
from affectbench.transfer.models import KEPT_FOR, StudyArchive
from affectbench.transfer.writing import archive_write
from annotation.models import LogEntry, Study
from annotation.services.coders import coder_erase
from annotation.services.log import ADMINISTRATOR, log
from annotation.services.studies import study_hold
from foundation.downloads import attachment
from foundation.jobs import VIDEO, Progress, enqueue, enqueue_later
from foundation.models import User
from foundation.storage import discard, discard_folder, file_response, store

WHOLE_STUDY = "The whole study, as an archive"


def archive_of(study: Study) -> StudyArchive | None:
    """Never one that has expired, even if no worker has removed it yet."""
    archives = StudyArchive.objects.filter(study=study, created_at__gt=timezone.now() - KEPT_FOR)
    return archives.select_related("job", "study").first()


@transaction.atomic
def archive_request(study: Study, *, by: User) -> StudyArchive:
    """It replaces the study's earlier archive. Asking while one is being made changes nothing."""
    study_hold(study)
    if (archive := archive_of(study)) and archive.state == "working":
        return archive
    _finish_withdrawals(study)
    archive_remove(study.pk)
    archive = StudyArchive.objects.create(study=study)
    arguments = {"archive_id": archive.pk}
    # With the videos: it takes as long, and must hold up no table's import.
    archive.job = enqueue("transfer.make", arguments, scope=study.scope, title="Making the archive", queue=VIDEO)
    archive.save(update_fields=["job"])
    enqueue_later("transfer.expire_archive", arguments, title="Removing an old archive", after=KEPT_FOR)
    log(study, by, LogEntry.Action.EXPORTED, WHOLE_STUDY)
    return archive


def archive_make(archive_id: int, progress: Progress) -> None:
    waiting = StudyArchive.objects.filter(pk=archive_id, file="")
    if not (archive := waiting.select_related("study").first()):
        return
    with tempfile.TemporaryFile() as file:
        manifest = archive_write(archive.study_id, file, progress)
        size = file.tell()
        file.seek(0)
        name = store(archive.folder, file, ".zip")
    if not waiting.update(file=name, size=size, as_of=manifest.made_at, unfinished_uploads=manifest.unfinished_uploads):
        discard(name)
        if not StudyArchive.objects.filter(pk=archive_id).exists():
            discard_folder(archive.folder)


def archive_expire(archive_id: int) -> None:
    if archive := StudyArchive.objects.filter(pk=archive_id).first():
        archive_remove(archive.study_id)


def archive_download(request: HttpRequest, study: Study) -> HttpResponseBase:
    if not (archive := archive_of(study)):
        raise Http404
    return file_response(request, archive.file, "application/zip", headers=attachment(file_name_of(study)))


def archive_save(study: Study, target: Path, progress: Progress) -> Manifest:
    """For the command. The file appears only once it is whole, and only its owner can read it."""
    _finish_withdrawals(study)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f"{target.name}.unfinished-") as folder:
        draft = Path(folder) / target.name
        draft.touch(0o600)
        with draft.open("wb") as file:
            manifest = archive_write(study.pk, file, progress)
        log(study, None, LogEntry.Action.EXPORTED, WHOLE_STUDY, actor=ADMINISTRATOR)
        draft.replace(target)
    return manifest


def file_name_of(study: Study) -> str:
    return f"{slugify(study.name, allow_unicode=True)[:60] or 'study'}.affectbench.zip"


def _finish_withdrawals(study: Study) -> None:
    """Where a crash came between a coder's wish and their erasure."""
    for coder in study.coders.exclude(withdrawn_at=None):
        coder_erase(coder)

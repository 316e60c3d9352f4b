from contextlib import suppress

from affectbench.transfer.exporting import archive_expire, archive_make
from affectbench.transfer.importing import import_remove, import_run
from affectbench.transfer.models import StudyImport
from annotation.models import Study
from foundation.jobs import Progress, job_task
from foundation.storage import discard_folder


@job_task("transfer.make")
def make_archive(progress: Progress, *, archive_id: int) -> None:
    with suppress(Study.DoesNotExist):
        archive_make(archive_id, progress)


@job_task("transfer.expire_archive")
def expire_archive(progress: Progress, *, archive_id: int) -> None:
    archive_expire(archive_id)


@job_task("transfer.remove_folder")
def remove_folder(progress: Progress, *, folder: str) -> None:
    discard_folder(folder)


@job_task("transfer.import")
def import_archive(progress: Progress, *, import_id: int) -> None:
    with suppress(Study.DoesNotExist):  # it was cancelled, or another attempt has taken over
        import_run(import_id, progress)


@job_task("transfer.expire_import")
def expire_import(progress: Progress, *, import_id: int) -> None:
    if incoming := StudyImport.objects.filter(pk=import_id).first():
        import_remove(incoming)

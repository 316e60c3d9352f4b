from contextlib import suppress
from datetime import datetime

from django.dispatch import receiver

from annotation.models import Recording, RecordingUpload, Study, Upload
from annotation.quality.checks import quality_compute
from annotation.recordings.conversion import upload_convert
from annotation.recordings.cutting import CUTTING, Order, orders_cut
from annotation.recordings.uploads import EXPIRY, upload_expire
from annotation.services import leftovers
from annotation.services.deletion import deletion_finish
from annotation.services.imports import table_import
from annotation.services.traces import UPLOAD_DROPPED, remains_remove
from annotation.services.uploads import archive_unpack
from annotation.services.videos import video_import
from foundation.errors import InputError
from foundation.jobs import Progress, job_interrupted, job_task
from foundation.models import Job

IMPORTERS = {Upload.Kind.VIDEO: video_import, Upload.Kind.ARCHIVE: archive_unpack}


@job_task("annotation.import_upload")
def import_upload(progress: Progress, *, upload_id: int) -> str | None:
    with suppress(Upload.DoesNotExist, Study.DoesNotExist):  # an earlier attempt got through, or the study is gone
        upload = Upload.objects.select_related("study").get(pk=upload_id)
        return IMPORTERS.get(Upload.Kind(upload.kind), table_import)(upload, progress)
    return None


@job_task("annotation.convert_recording")
def convert_recording(progress: Progress, *, upload_id: int) -> str | None:
    with suppress(RecordingUpload.DoesNotExist, Recording.DoesNotExist, Study.DoesNotExist):
        return upload_convert(RecordingUpload.objects.get(pk=upload_id), progress)
    return None


@job_task(CUTTING)
def cut_recording(progress: Progress, *, recording_id: int, orders: list[Order], name: str) -> str | None:
    with suppress(Recording.DoesNotExist, Study.DoesNotExist):
        return orders_cut(Recording.objects.get(pk=recording_id), orders, name, progress)
    return None


@job_task(EXPIRY)
def expire_recording_upload(progress: Progress, *, upload_id: int) -> None:
    upload_expire(upload_id)


@job_task("annotation.check_coders")
def check_coders(progress: Progress, *, study_id: int) -> None:
    if study := Study.objects.filter(pk=study_id).first():
        quality_compute(study)


@job_task("annotation.refuse_dropped_upload")
def refuse_dropped_upload(progress: Progress) -> None:
    """Trying a dropped upload again must not pass for success."""
    raise InputError(UPLOAD_DROPPED)


@job_task("annotation.purge_study")
def purge_study(progress: Progress, *, study_id: int) -> None:
    deletion_finish(study_id)


@job_task("annotation.remove_remains")
def remove_remains(progress: Progress, *, files: list[str]) -> None:
    remains_remove(files)


@receiver(job_interrupted)
def plan_removing_leftovers(job: Job, **_: object) -> None:
    leftovers.leftovers_plan(job)


@job_task(leftovers.TASK)
def remove_leftovers(progress: Progress, *, study_id: str, since: str, until: str) -> None:
    if study := Study.objects.filter(pk=study_id).first():
        leftovers.leftovers_remove(study, datetime.fromisoformat(since), datetime.fromisoformat(until))

"""Files come in here, wait in storage, and are handed to a job."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from annotation.models import Study, Upload
from annotation.services.studies import study_touch
from foundation.errors import InputError
from foundation.files import GB, expand
from foundation.jobs import DEFAULT, VIDEO, Progress, enqueue, job_conclude, job_retry
from foundation.keeping import kept_unless_failed
from foundation.models import Job, User
from foundation.storage import discard, store, stored_source

MAX_FILE_BYTES = 20 * GB
TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"}
VERBS = {Upload.Kind.VIDEO: "Converting", Upload.Kind.ARCHIVE: "Unpacking"}

NamedContent = tuple[str, IO[bytes] | File]


def clip_files_upload(
    study: Study, files: Iterable[NamedContent], *, by: User | None = None, **options: Any
) -> list[Job]:
    """Take videos, clip tables and zips of them. Each file has its own job, so a bad one stops no other."""
    return [upload_create(study, _kind_of(name), name, content, by=by, **options) for name, content in files]


def upload_create(
    study: Study, kind: Upload.Kind, name: str, content: IO[bytes] | File, *, by: User | None = None, **options: Any
) -> Job:
    """`options` are for a table's reader. With `ask`, the table waits for the mapper."""
    with kept_unless_failed() as keep:
        upload = _stored(study, kind, name, content, options)
        keep(upload.file)
        return _enqueue(upload, by)


def waiting_tables(study: Study) -> QuerySet[Upload]:
    """Those that the mapper can take up."""
    return study.uploads.filter(question__isnull=False, job__state=Job.State.FAILED)


@transaction.atomic
def upload_resume(upload: Upload, *, by: User, **options: Any) -> None:
    """Read a waiting table again with these options, which are remembered if it then imports."""
    waiting = waiting_tables(upload.study).filter(pk=upload.pk)
    if upload.job and waiting.update(options=options | {"confirmed": True}, user=by, question=None):
        job_retry(upload.job)


def archive_unpack(upload: Upload, progress: Progress) -> None:
    entries = list(expand([stored_source(upload.file, upload.name)]))
    if not entries:
        raise InputError("This zip holds no files.", file=upload.name)
    unpacked: list[Upload] = []
    damaged: list[InputError] = []
    with kept_unless_failed() as keep:
        for done, entry in enumerate(entries):
            progress(done / len(entries))
            try:
                with entry.open() as content:
                    unpacked.append(_stored(upload.study, _kind_of(entry.name), entry.name, content, upload.options))
                keep(unpacked[-1].file)
            except InputError as error:
                damaged.append(error)
        with consuming(upload):
            for entry_upload in unpacked:
                _enqueue(entry_upload, upload.user)
            if damaged:
                refusal = InputError.of([problem for error in damaged for problem in error.problems])
                job_conclude(upload.job_id, str(refusal), failed=True)


@contextmanager
def consuming(upload: Upload) -> Iterator[None]:
    """The transaction that imports an upload. Of two attempts at one upload, only one gets in."""
    with transaction.atomic():
        study_touch(upload.study)
        if not Upload.objects.filter(pk=upload.pk).delete()[0]:
            raise Upload.DoesNotExist
        yield
        transaction.on_commit(lambda: discard(upload.file), robust=True)


@transaction.atomic
def jobs_dismiss(jobs: QuerySet[Job]) -> None:
    """Stop showing those that have ended, and drop the files that waited for them."""
    ended = jobs.filter(dismissed=False).exclude(state__in=Job.UNFINISHED)
    uploads = Upload.objects.filter(job__in=ended)
    files = list(uploads.values_list("file", flat=True))
    uploads.delete()
    ended.update(dismissed=True)
    transaction.on_commit(lambda: discard(*files))


def _kind_of(name: str) -> Upload.Kind:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".zip":
        return Upload.Kind.ARCHIVE
    return Upload.Kind.CLIPS if suffix in TABLE_SUFFIXES else Upload.Kind.VIDEO


def _stored(study: Study, kind: Upload.Kind, name: str, content: IO[bytes] | File, options: dict[str, Any]) -> Upload:
    if getattr(content, "size", 0) > MAX_FILE_BYTES:
        raise InputError(f"This is larger than {MAX_FILE_BYTES // GB} GB. Send it in parts.", file=name)
    return Upload(study=study, kind=kind, name=name, file=store(f"{study.scope}/uploads", content), options=options)


@transaction.atomic
def _enqueue(upload: Upload, user: User | None) -> Job:
    upload.user = user
    upload.save()
    upload.job = job = enqueue(
        "annotation.import_upload",
        {"upload_id": upload.pk},
        scope=upload.study.scope,
        title=f"{VERBS.get(Upload.Kind(upload.kind), 'Importing')} {upload.name}",
        queue=VIDEO if upload.kind in VERBS else DEFAULT,
    )
    upload.save(update_fields=["job"])
    return job

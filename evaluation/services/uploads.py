"""Classifiers' outputs come in here. They are kept, read by a job, and count once they are confirmed."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.models import Study
from annotation.services.studies import study_hold
from annotation.services.uploads import MAX_FILE_BYTES, NamedContent
from evaluation.models import OutputUpload
from evaluation.stats.sources import AVERAGE_CLASSIFIER, AVERAGE_CODER, PANEL
from evaluation.vendors import SCALES
from evaluation.vendors.presets import PRESETS
from foundation.errors import InputError
from foundation.files import GB, Limits
from foundation.jobs import enqueue
from foundation.keeping import kept_unless_failed
from foundation.models import Job, User
from foundation.storage import discard, store, stored_source

State = OutputUpload.State
MAX_NAME_LENGTH = 200
RESERVED_NAMES = {PANEL, AVERAGE_CODER, AVERAGE_CLASSIFIER}
LEFTOVERS_KEPT_FOR = timedelta(days=1)


def outputs_upload(
    study: Study,
    files: Iterable[NamedContent],
    *,
    user: User | None = None,
    upload: OutputUpload | None = None,
    last: bool = True,
    confirm: bool = False,
    **choices: Any,
) -> OutputUpload:
    """Keep the files and, after the `last` of them, start the job. Pass the returned `upload` to add more.

    `choices` are among `OutputUpload.CHOICES`. With `confirm`, what is read counts at once.
    """
    check_choices(choices)
    with kept_unless_failed() as keep:
        kept = [_keep(study, *file, keep) for file in files]
        with transaction.atomic():
            study_hold(study)
            upload = _receiving(study, upload, user)
            upload.files += kept
            if len(upload.files) > Limits.files:
                raise InputError(f"There are more than {Limits.files:,} files. Zip fewer, or join them into tables.")
            _choose(upload, {name: value for name, value in choices.items() if value})
            if last:
                _complete(upload)
                _start(upload, confirm=confirm)
            upload.save()
    return upload


@transaction.atomic
def upload_change(
    upload: OutputUpload, *, user: User | None = None, confirm: bool = False, **choices: Any
) -> OutputUpload:
    """Read the kept files again with other choices. An upload that has runs stays as it is, and a copy is returned."""
    check_choices(choices)
    study_hold(upload.study)
    upload.refresh_from_db()
    if upload.state == State.READ:
        upload = upload.study.output_uploads.create(
            title=upload.title, files=upload.files, digest=upload.digest, table=upload.table, **upload.choices
        )
    elif upload.state not in OutputUpload.WAITING and not upload.stalled:
        raise InputError("These files are still being sent or read. Try again in a moment.")
    upload.user, upload.changed = user, True
    _choose(upload, choices)
    _start(upload, confirm=confirm)
    upload.save()
    return upload


@transaction.atomic
def upload_confirm(upload: OutputUpload) -> None:
    """Make what was understood count. Confirming twice is harmless."""
    study_hold(upload.study)
    upload.refresh_from_db()
    if upload.state == State.READY:
        _start(upload, confirm=True)
        upload.save()
    elif not (upload.confirmed or upload.state == State.UNCHANGED):
        raise InputError("Only files that have been read without a problem can be confirmed.")


@transaction.atomic
def upload_discard(upload: OutputUpload) -> None:
    study_hold(upload.study)
    if upload.runs.exists():
        raise InputError("This upload has been read. Delete its runs instead.")
    upload.refresh_from_db()
    copies = upload.study.output_uploads.filter(digest=upload.digest).exclude(pk=upload.pk)
    own_files = [] if upload.files in copies.values_list("files", flat=True) else upload.files
    transaction.on_commit(lambda: discard(upload.frames_file, *(file["file"] for file in own_files)), robust=True)
    _dismiss_job(upload)
    upload.delete()


def check_classifier_name(name: str) -> None:
    if name.casefold() in RESERVED_NAMES:
        raise InputError(f"“{name}” already names a row of the leaderboard. Give the classifier another name.")
    if len(name) > MAX_NAME_LENGTH or "\0" in name:
        raise InputError(f"The classifier “{name[:40]}…” needs a plain name of at most {MAX_NAME_LENGTH} characters.")


def check_choices(choices: Mapping[str, Any]) -> None:
    if unknown := choices.keys() - OutputUpload.CHOICES:
        raise TypeError(f"An upload has no {sorted(unknown)}.")
    check_classifier_name(choices.get("classifier", ""))
    for name, allowed in (("scale", SCALES), ("preset", PRESETS)):
        if choices.get(name) and choices[name] not in allowed:
            raise InputError(f"The {name} must be one of: {', '.join(allowed)}.")


def _choose(upload: OutputUpload, choices: Mapping[str, Any]) -> None:
    for name, value in choices.items():
        setattr(upload, name, value)


def _keep(study: Study, name: str, content: Any, keep: Callable[[str], str]) -> dict[str, str]:
    if getattr(content, "size", 0) > MAX_FILE_BYTES:
        raise InputError(f"This is larger than {MAX_FILE_BYTES // GB} GB. Split it by clip.", file=name)
    file = keep(store(f"{study.scope}/outputs", content))
    with stored_source(file, name).open() as stored:
        return {"name": name, "file": file, "digest": hashlib.file_digest(stored, "sha256").hexdigest()}  # type: ignore[call-overload]


def _receiving(study: Study, upload: OutputUpload | None, user: User | None) -> OutputUpload:
    if upload:
        upload.refresh_from_db()
        if upload.state != State.RECEIVING:
            raise InputError("This upload is complete. Send further files as a new one.")
        return upload
    over = [State.RECEIVING, State.UNCHANGED]
    for leftover in study.output_uploads.filter(state__in=over, created_at__lt=timezone.now() - LEFTOVERS_KEPT_FOR):
        upload_discard(leftover)
    return study.output_uploads.create(user=user)


def _complete(upload: OutputUpload) -> None:
    """Files that were sent before are read as they were then, unless something else is stated."""
    if not upload.files:
        raise InputError("Send one or more files.")
    contents = sorted((file["name"], file["digest"]) for file in upload.files)
    upload.digest = hashlib.sha256(json.dumps(contents).encode()).hexdigest()
    upload.title = contents[0][0] + (f" and {len(contents) - 1:,} more" if len(contents) > 1 else "")
    same_files = upload.study.output_uploads.filter(digest=upload.digest).order_by("id")
    if earlier := same_files.filter(state=State.READ).last() or same_files.last():
        _choose(upload, {name: value or earlier.choices[name] for name, value in upload.choices.items()})
        upload.changed = earlier.state == State.READ or earlier.changed
    for twin in same_files.filter(state__in=OutputUpload.WAITING):
        if twin.choices == upload.choices:
            upload_discard(twin)


def _start(upload: OutputUpload, *, confirm: bool) -> None:
    _dismiss_job(upload)
    upload.state, upload.confirmed, upload.problem = State.READING, confirm, ""
    title = f"{'Scoring' if confirm else 'Reading'} {upload.title}"
    upload.job = enqueue("evaluation.read_outputs", {"upload_id": upload.pk}, scope=upload.study.scope, title=title)


def _dismiss_job(upload: OutputUpload) -> None:
    Job.objects.filter(output_upload=upload, state=Job.State.FAILED).update(dismissed=True)

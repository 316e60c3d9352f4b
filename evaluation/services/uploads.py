"""Classifiers' outputs come in here, and a job makes runs of them: of all the files, or of none."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import count
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.models import Study
from annotation.services.studies import study_hold, study_touch
from annotation.services.uploads import MAX_FILE_BYTES, NamedContent
from evaluation.models import Classifier, OutputUpload, Run
from evaluation.services.reading import Basis, Reading, reading_of, reading_save
from evaluation.stats.sources import AVERAGE_CLASSIFIER, AVERAGE_CODER, PANEL
from evaluation.vendors import SCALES, UnclearScaleError
from foundation.errors import InputError
from foundation.files import GB, Limits
from foundation.jobs import Progress, enqueue
from foundation.storage import discard, store, stored_source

State = OutputUpload.State
MAX_NAME_LENGTH = 200
RESERVED_NAMES = {PANEL, AVERAGE_CODER, AVERAGE_CLASSIFIER}
LEFTOVERS_KEPT_FOR = timedelta(days=1)


def outputs_upload(
    study: Study,
    files: Iterable[NamedContent],
    *,
    classifier: str = "",
    scale: str = "",
    upload: OutputUpload | None = None,
    last: bool = True,
) -> OutputUpload:
    """Keep the files and, after the `last` of them, start the job. Pass the returned `upload` to add more."""
    _check_name(classifier)
    kept: list[dict[str, str]] = []
    try:
        kept.extend(_keep(study, *file) for file in files)
        with transaction.atomic():
            study_hold(study)
            upload = _receiving(study, upload, classifier)
            upload.files += kept
            if len(upload.files) > Limits.files:
                raise InputError(f"There are more than {Limits.files:,} files. Zip fewer, or join them into tables.")
            if last:
                _start(upload, scale)
            upload.save()
    except BaseException:
        discard(*(file["file"] for file in kept))
        raise
    return upload


@transaction.atomic
def upload_state_scale(upload: OutputUpload, scale: str) -> None:
    """Answer the question of an upload whose scores do not prove their scale."""
    study_hold(upload.study)
    upload.refresh_from_db()
    if upload.state != State.NEEDS_SCALE:
        raise InputError("This upload is not waiting for a scale.")
    _start(upload, scale)
    upload.save()


@transaction.atomic
def upload_discard(upload: OutputUpload) -> None:
    study_hold(upload.study)
    if upload.runs.exists():
        raise InputError("This upload has been read. Delete its runs instead.")
    upload.refresh_from_db()
    _drop_files(upload)
    upload.delete()


def upload_read(upload_id: int, progress: Progress) -> str | None:
    waiting = OutputUpload.objects.filter(pk=upload_id, state=State.READING)
    upload = waiting.select_related("study").first()
    if upload is None:
        return None
    basis = Basis.of(upload.study)
    try:
        with reading_of(upload, basis, progress) as reading, transaction.atomic():
            study_hold(upload.study)
            return _make_runs(upload, reading, basis) if waiting.exists() else None
    except InputError as error:
        # After the question, a refusal may mean a wrong answer, so the files stay and it is asked again.
        if isinstance(error, UnclearScaleError) or upload.problem:
            waiting.update(state=State.NEEDS_SCALE, problem=str(error))
            return "The scale of the scores must be stated."
        if waiting.update(state=State.REFUSED, problem=str(error), files=[]):
            _drop_files(upload)
        raise


def _keep(study: Study, name: str, content: Any) -> dict[str, str]:
    if getattr(content, "size", 0) > MAX_FILE_BYTES:
        raise InputError(f"This is larger than {MAX_FILE_BYTES // GB} GB. Split it by clip.", file=name)
    file = store(f"{study.scope}/outputs", content)
    with stored_source(file, name).open() as stored:
        return {"name": name, "file": file, "digest": hashlib.file_digest(stored, "sha256").hexdigest()}  # type: ignore[call-overload]


def _receiving(study: Study, upload: OutputUpload | None, classifier: str) -> OutputUpload:
    if upload:
        upload.refresh_from_db()
        if upload.state != State.RECEIVING:
            raise InputError("This upload is complete. Send further files as a new one.")
        return upload
    over = [State.RECEIVING, State.REFUSED, State.UNCHANGED]
    for leftover in study.output_uploads.filter(state__in=over, created_at__lt=timezone.now() - LEFTOVERS_KEPT_FOR):
        upload_discard(leftover)
    return study.output_uploads.create(classifier=classifier)


def _start(upload: OutputUpload, scale: str) -> None:
    if scale not in ("", *SCALES):
        raise InputError(f"The scale must be one of: {', '.join(SCALES)}.")
    if not upload.files:
        raise InputError("Send one or more files.")
    contents = sorted((file["name"], file["digest"]) for file in upload.files)
    upload.digest = hashlib.sha256(json.dumps(contents).encode()).hexdigest()
    upload.title = contents[0][0] + (f" and {len(contents) - 1:,} more" if len(contents) > 1 else "")
    sent_before = upload.study.output_uploads.filter(digest=upload.digest, state=State.READ)
    upload.scale = scale or sent_before.order_by("id").values_list("scale", flat=True).last() or ""
    upload.state = State.READING
    upload.job = enqueue(
        "evaluation.read_outputs", {"upload_id": upload.pk}, scope=upload.study.scope, title=f"Reading {upload.title}"
    )


def _make_runs(upload: OutputUpload, reading: Reading, basis: Basis) -> str:
    study, runs = upload.study, {}
    classifiers = {classifier.name.casefold(): classifier for classifier in study.classifiers.all()}
    same_files = Run.objects.filter(upload__study=study, upload__digest=upload.digest)
    known = [(run.classifier_id, run.summary["scales"]) for run in same_files]
    for name, summary in reading.summaries.items():
        _check_name(name)
        if name.casefold() not in classifiers:
            taken = {classifier.colour_slot for classifier in classifiers.values()}
            slot = next(slot for slot in count() if slot not in taken)
            classifiers[name.casefold()] = Classifier.objects.create(study=study, name=name, colour_slot=slot)
        classifier = classifiers[name.casefold()]
        if (classifier.pk, summary["scales"]) not in known:
            runs[name] = upload.runs.create(classifier=classifier, summary=summary)
    if not runs:
        _drop_files(upload)
        OutputUpload.objects.filter(pk=upload.pk).update(state=State.UNCHANGED, problem="", files=[])
        return "These files were uploaded before, so nothing changed."
    undisturbed = study.revision == basis.revision
    study_touch(study)
    reading_save(upload, reading, replace(basis, revision=study.revision) if undisturbed else basis, runs)
    return f"Read the outputs of {', '.join(runs)}."


def _check_name(name: str) -> None:
    if name.casefold() in RESERVED_NAMES:
        raise InputError(f"“{name}” already names a row of the leaderboard. Give the classifier another name.")
    if len(name) > MAX_NAME_LENGTH or "\0" in name:
        raise InputError(f"The classifier “{name[:40]}…” needs a plain name of at most {MAX_NAME_LENGTH} characters.")


def _drop_files(upload: OutputUpload) -> None:
    transaction.on_commit(partial(discard, upload.frames_file, *(file["file"] for file in upload.files)))

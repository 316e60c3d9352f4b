"""The job that reads an upload. It notes what was understood or, once confirmed, makes runs: of all files, or none."""

from dataclasses import replace
from itertools import count
from typing import Any

from django.db import transaction

from annotation.mapper.memory import mapping_recall, mapping_remember
from annotation.services.studies import study_hold, study_touch
from evaluation.models import Classifier, OutputUpload, Run
from evaluation.services.reading import Basis, Reading, options_of, reading_of, reading_save, sources_of
from evaluation.services.uploads import State, check_classifier_name
from evaluation.vendors import UnclearScaleError
from evaluation.vendors.first_table import first_table, table_in_question
from evaluation.vendors.labels import LabelMap
from foundation.errors import InputError
from foundation.jobs import Progress, job_conclude
from foundation.models import Job
from foundation.tables import UnclearColumnsError

MAPPING_KIND = "outputs"
REMEMBERED = ("columns", "label_map", "preset")  # a header does not show the scale, so that is never assumed
QUESTIONS = {UnclearScaleError: State.NEEDS_SCALE, UnclearColumnsError: State.NEEDS_COLUMNS}
ONLY_READ = ("table", "understood", "problem", "state", "confirmed", *REMEMBERED)


def upload_read(upload_id: int, progress: Progress) -> None:
    waiting = OutputUpload.objects.filter(pk=upload_id, state=State.READING)
    upload = waiting.select_related("study").first()
    if upload is None:
        return
    basis = Basis.of(upload.study)
    try:
        _look_at_table(upload, basis)
        with reading_of(upload, basis, progress) as reading, transaction.atomic():
            study_hold(upload.study)
            if waiting.exists():
                job_conclude(upload.job_id, _conclude(upload, reading, basis))
    except InputError as error:
        upload.state, upload.problem = QUESTIONS.get(type(error), State.REFUSED), str(error)
        upload.understood, upload.confirmed = [], False
        if isinstance(error, UnclearColumnsError):
            upload.table = table_in_question(error)
        waiting.update(**{name: getattr(upload, name) for name in ONLY_READ})
        Job.objects.filter(output_upload=upload).update(dismissed=True)  # the upload's own page says why
        raise


def _look_at_table(upload: OutputUpload, basis: Basis) -> None:
    """A table whose header was mapped before starts from that mapping."""
    labels = [*basis.labels, basis.escape, None]

    def look() -> dict[str, Any] | None:
        label_map = LabelMap(basis.labels, basis.escape or None, upload.label_map)
        return first_table(sources_of(upload), label_map, options_of(upload))

    upload.table = look()
    if upload.table is None or upload.changed or upload.understood or any(upload.choices[name] for name in REMEMBERED):
        return
    if known := mapping_recall(upload.study, upload.user, MAPPING_KIND, upload.table["columns"]):
        upload.columns, upload.preset = known.choices["columns"], known.choices["preset"]
        upload.label_map = {name: label for name, label in known.choices["label_map"].items() if label in labels}
        upload.table = look()


def _conclude(upload: OutputUpload, reading: Reading, basis: Basis) -> str:
    for name in reading.summaries:
        check_classifier_name(name)
    new = _new_names(upload, reading)
    upload.understood = [summary | {"new": name in new} for name, summary in reading.summaries.items()]
    if new and upload.confirmed:
        _make_runs(upload, reading, basis, new)
        return f"Read the outputs of {', '.join(new)}."
    upload.state = State.READY if new else State.UNCHANGED
    upload.save(update_fields=ONLY_READ)
    return "Nothing counts until you confirm." if new else "These files were uploaded before, so nothing changed."


def _new_names(upload: OutputUpload, reading: Reading) -> list[str]:
    """The classifiers that have no run of the same files, read in the same way."""
    runs = Run.objects.filter(upload__study=upload.study, upload__digest=upload.digest)
    alike = [
        summary for summary, columns in runs.values_list("summary", "upload__columns") if columns == upload.columns
    ]

    def way(summary: dict[str, Any]) -> list[Any]:
        return [summary["name"].casefold(), summary["scales"], summary["label_map"]]

    known = list(map(way, alike))
    return [name for name, summary in reading.summaries.items() if way(summary) not in known]


def _make_runs(upload: OutputUpload, reading: Reading, basis: Basis, names: list[str]) -> None:
    study, runs = upload.study, {}
    classifiers = {classifier.name.casefold(): classifier for classifier in study.classifiers.all()}
    for name in names:
        if name.casefold() not in classifiers:
            taken = {classifier.colour_slot for classifier in classifiers.values()}
            slot = next(slot for slot in count() if slot not in taken)
            classifiers[name.casefold()] = Classifier.objects.create(study=study, name=name, colour_slot=slot)
        classifier = classifiers[name.casefold()]
        runs[name] = upload.runs.create(
            classifier=classifier, summary=reading.summaries[name], precedence=classifier.next_precedence()
        )
    choices = {name: upload.choices[name] for name in REMEMBERED}
    if upload.table and (upload.changed or any(choices.values())):
        mapping_remember(study, upload.user, MAPPING_KIND, upload.table["columns"], choices)
    undisturbed = study.revision == basis.revision
    study_touch(study)
    reading_save(upload, reading, replace(basis, revision=study.revision) if undisturbed else basis, runs)

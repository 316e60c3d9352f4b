"""What a row must satisfy beyond its type, and what it gains on the way in. References are new ids by now."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cached_property, lru_cache
from typing import Any

import msgspec
from django.core.files.storage import default_storage

from affectbench.transfer import shapes
from affectbench.transfer.files import is_among, piece_starts
from affectbench.transfer.tables import READ, RECORDINGS, Table
from annotation.models import Round, Study
from annotation.names import clip_key
from annotation.rounds.protocol import Protocol
from annotation.rounds.recruitment import Recruitment
from annotation.scheme import Scale, Scheme
from annotation.self_report.protocol import SelfProtocol
from annotation.services.studies import scheme_of
from evaluation.models import OutputUpload, Run
from evaluation.services.understanding import MAPPING_KIND
from evaluation.services.uploads import check_choices, check_classifier_name
from evaluation.stats.inputs import POOLINGS
from foundation.errors import InputError
from foundation.secrets import new_secret

Row = dict[str, Any]
IMPORTED = " (imported)"  # after a name in the log: it is no account of this installation, and the archive's word


def admit_study(row: Row) -> None:
    scales: list[Scale] = row["scales"]
    Scheme(row["labels"], row["escape"], scales).check()
    row["scales"] = [asdict(scale) for scale in scales]
    if not row["name"].strip():
        raise InputError("The study needs a name.")
    row["name"] = row["name"].strip()


class Admission:
    def __init__(self, study: Study, new_id: Callable[[Table, int], int]) -> None:
        self._study, self._new_id = study, new_id
        self._scheme = scheme_of(study)
        self._labels = set(study.all_labels)
        self._scales = {scale.name for scale in self._scheme.scales}
        self._starts = lru_cache(maxsize=8)(_piece_starts)

    def of(self, table: Table) -> Callable[[Row], None] | None:
        return {
            "clips": self._clip,
            "rounds": self._round,
            "invitations": _give_new_link,
            "judgements": self._judgement,
            "column_mappings": self._column_mapping,
            "classifiers": lambda row: check_classifier_name(row["name"]),
            "output_uploads": self._output_upload,
            "runs": self._run,
            "scores": self._score,
            "frozen_reports": _give_new_link,
            "log": self._log_entry,
        }.get(table.name)

    def _clip(self, row: Row) -> None:
        row["key"] = clip_key(row["name"])

    def _round(self, row: Row) -> None:
        row["code"] = new_secret()
        if row["state"] == Round.State.OPEN:
            row["state"] = Round.State.CLOSED.value
        Recruitment.checked(row["recruitment"])
        if row["state"] == Round.State.IMPORTED:
            row["protocol"] = {}
        elif row["kind"] == Round.Kind.SELF_ANNOTATION:
            protocol = msgspec.convert(row["protocol"], SelfProtocol)
            protocol.check(self._study.labels)
            row["protocol"] = protocol.to_json()
        else:
            # The study may have gained an escape label since the round was made.
            escape = msgspec.convert(row["protocol"], Protocol).escape
            scheme = Scheme(self._study.all_labels, escape, self._scheme.scales)
            row["protocol"] = Protocol.for_scheme(scheme, row["protocol"]).to_json()

    def _judgement(self, row: Row) -> None:
        for label in (row["label"], row["secondary_label"] or row["label"]):
            if label not in self._labels:
                raise InputError(f"The study has no label “{label}”.")
        if not row["ratings"].keys() <= self._scales:
            raise InputError(f"The study has no scale “{min(row['ratings'].keys() - self._scales)}”.")

    def _column_mapping(self, row: Row) -> None:
        if row["kind"] == MAPPING_KIND:
            msgspec.convert(row["choices"], shapes.OutputChoices)

    def _output_upload(self, row: Row) -> None:
        check_choices({name: row[name] for name in OutputUpload.CHOICES})
        msgspec.convert(row["table"], shapes.FirstRows | None)
        row["state"], row["revision"] = READ.value, min(row["revision"], self._study.revision)

    def _run(self, row: Row) -> None:
        offsets = msgspec.convert(row["summary"], shapes.RunSummary, str_keys=True).get("recording_frames")
        if offsets is not None:
            for offset in offsets.values():
                self._check_offset(self._frames_of_upload[row["upload"]], offset)
            row["summary"]["recording_frames"] = {self._new_id(RECORDINGS, pk): at for pk, at in offsets.items()}

    def _score(self, row: Row) -> None:
        if row["pooling"] and row["pooling"] not in POOLINGS:
            raise InputError(f"The pooling must be empty, or one of: {', '.join(POOLINGS)}.")
        if row["frames_offset"] is not None:
            self._check_offset(self._frames_of_run[row["run"]], row["frames_offset"])

    def _log_entry(self, row: Row) -> None:
        if row["actor"]:
            row["actor"] = row["actor"].removesuffix(IMPORTED)[:150] + IMPORTED

    def _check_offset(self, frames_file: str, offset: int) -> None:
        if not frames_file or not is_among(self._starts(frames_file), offset):
            raise InputError(f"No piece of the upload's frames file begins at byte {offset}.")

    @cached_property
    def _frames_of_upload(self) -> dict[int, str]:
        return dict(self._study.output_uploads.values_list("pk", "frames_file"))

    @cached_property
    def _frames_of_run(self) -> dict[int, str]:
        return dict(Run.objects.filter(upload__study=self._study).values_list("pk", "upload__frames_file"))


def _give_new_link(row: Row) -> None:
    row["secret"] = new_secret()


def _piece_starts(name: str) -> Sequence[int]:
    with default_storage.open(name) as file:
        return piece_starts(file)

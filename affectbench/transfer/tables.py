"""The archive's tables, and a decision for every model and field: it travels, or it stays behind for a reason.

A change to what travels is a new `VERSION`, and the reader must go on opening the earlier ones.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Field, Model, Q, QuerySet

from affectbench.transfer import files, shapes
from affectbench.transfer.files import Kind
from annotation import models as annotation
from annotation.rounds.selection import Criterion
from annotation.scheme import Scale
from evaluation import models as evaluation

VERSION = 1
ACCOUNT, SECRET, DERIVED = "an account", "a secret", "worked out again"
UNFINISHED, LOCAL = "an unfinished upload", "this installation's own business"


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    model: type[Model]
    study_path: str  # from a row to its study
    travels: str  # the fields' names, beside `id`
    behind: dict[str, str] = field(default_factory=dict)
    shapes: dict[str, Any] = field(default_factory=dict)  # for each JSON field, and where the model allows too much
    files: dict[str, Kind] = field(default_factory=dict)  # by path in the row; * is every item of a list
    only: Q = field(default_factory=Q)

    @property
    def path(self) -> str:
        return f"tables/{self.name}.jsonl"

    @cached_property
    def fields(self) -> list[Field[Any, Any]]:
        by_name = {field.name: field for field in self.model._meta.concrete_fields}
        return [by_name[name] for name in self.travels.split()]

    @cached_property
    def references(self) -> dict[str, "Table"]:
        by_model = {table.model: table for table in TABLES}
        return {field.name: by_model[field.related_model] for field in self.fields if field.is_relation}  # type: ignore[index]

    @cached_property
    def is_referenced(self) -> bool:
        return any(self in table.references.values() for table in TABLES)

    def fields_of(self, kind: type[Field[Any, Any]]) -> list[str]:
        return [field.name for field in self.fields if isinstance(field, kind)]

    def rows_of(self, study_id: int) -> QuerySet[Any]:
        return self.model._default_manager.filter(self.only, **{self.study_path: study_id}).order_by("pk")


READ = evaluation.OutputUpload.State.READ
SECONDS = shapes.Duration | None

STUDY = Table(
    "study", annotation.Study, "pk",
    "name description preset labels escape scales column_order simulated revision created_at",
    shapes={
        "preset": shapes.PresetName, "labels": list[str], "scales": list[Scale], "column_order": dict[str, list[str]],
    },
)  # fmt: skip
RECORDINGS = Table(
    "recordings", annotation.Recording, "study",
    "name subject task video poster frame_times thumbnails duration_s width height frame_rate screen_video "
    "screen_offset_s created_at",
    shapes={"thumbnails": shapes.Thumbnails, "duration_s": SECONDS, "screen_offset_s": shapes.Offset},
    files={
        "video": files.RECORDING, "screen_video": files.RECORDING, "frame_times": files.FRAME_TIMES,
        "poster": files.RECORDING_PICTURE, "thumbnails.sheets.*": files.RECORDING_PICTURE,
    },
)  # fmt: skip
# Each comes after the tables that it refers to.
TABLES = (
    STUDY,
    RECORDINGS,
    Table("layers", annotation.Layer, "recording__study", "recording kind name version", {"segmenter": ACCOUNT}),
    Table(
        "segments", annotation.Segment, "layer__recording__study", "layer begin_s end_s label note",
        shapes={"begin_s": shapes.Duration, "end_s": shapes.Duration},
    ),
    Table(
        "clips", annotation.Clip, "study",
        "name emotion condition subject columns video silent_video poster source_digest duration_s width height "
        "frame_rate recording begin_s end_s parent",
        {"key": DERIVED},
        {"columns": shapes.Texts, "duration_s": SECONDS, "begin_s": SECONDS, "end_s": SECONDS},
        {"video": files.CLIP, "silent_video": files.CLIP, "poster": files.CLIP_PICTURE},
    ),
    Table(
        "rounds", annotation.Round, "study",
        "name kind state protocol selection clip_count created_at max_coders invitation_only recruitment",
        {"code": SECRET},
        {"protocol": shapes.AnyObject, "selection": list[Criterion], "recruitment": shapes.Texts},
    ),
    Table(
        "coders", annotation.Coder, "study",
        "round name attributes answered excluded_at created_at consent_text consented_at label_order dealt failures "
        "seen_at finished_at participant_id withdrawn_at lapsed steps_done known_answered",
        {"token_digest": SECRET, "resume_digest": SECRET},
        {"attributes": shapes.Texts, "label_order": list[str], "steps_done": list[str]},
    ),
    Table("invitations", annotation.Invitation, "round__study", "round name coder created_at", {"secret": SECRET}),
    Table("coverage", annotation.Coverage, "round__study", "round clip quota taken lot"),
    Table(
        "trials", annotation.Trial, "coder__study",
        "coder clip round number state holding ticket viewings failures failure right_label given_label",
    ),
    Table(
        "judgements", annotation.Judgement, "round__study",
        "round clip coder label secondary_label other_text mixed ratings decision_ms first_choice_ms clip_end_ms "
        "submit_ms hidden_ms replays dropped_frames stalls timing_flags surplus created_at",
        shapes={"ratings": shapes.Numbers},
    ),
    Table("subjects", annotation.Subject, "round__study", "round name invitation consent_text consented_at erased"),
    Table("subject_recordings", annotation.Subject.recordings.through, "recording__study", "subject recording"),
    Table(
        "self_reports", annotation.SelfReport, "recording__study", "subject recording interval ratings text created_at",
        shapes={"ratings": dict[str, int]},
    ),
    Table(
        "column_mappings", annotation.ColumnMapping, "study", "kind header choices confirmed_at", {"user": ACCOUNT},
        {"choices": shapes.AnyObject},
    ),
    Table("classifiers", evaluation.Classifier, "study", "name colour_slot"),
    Table(
        "output_uploads", evaluation.OutputUpload, "study",
        "title files digest classifier scale preset columns label_map changed confirmed understood table problem "
        "revision frames_file created_at",
        {"state": DERIVED, "basis": DERIVED, "user": ACCOUNT, "job": LOCAL},
        {
            "files": list[shapes.KeptFile], "columns": shapes.Choices, "label_map": shapes.Choices,
            "understood": list[shapes.AnyObject], "table": shapes.AnyObject | None,
        },
        {"files.*.file": files.OUTPUT, "frames_file": files.FRAMES},
        only=Q(state=READ),
    ),
    Table(
        "runs", evaluation.Run, "classifier__study", "classifier upload summary precedence",
        shapes={"summary": shapes.AnyObject},
    ),
    Table(
        "scores", evaluation.Score, "run__classifier__study",
        "run clip pooling label confidence shares frames frames_with_face several_faces frames_offset",
        shapes={"shares": shapes.Numbers},
    ),
    Table("word_list", evaluation.WordList, "study", "categories", shapes={"categories": list[shapes.WordCategory]}),
    Table("word_decisions", evaluation.WordDecision, "study", "text label"),
    Table(
        "frozen_reports", evaluation.Share, "study", "name as_of file created_at",
        {"secret": SECRET, "created_by": ACCOUNT, "job": LOCAL, "report": DERIVED, "ended": LOCAL, "ended_at": LOCAL},
        files={"file": files.FROZEN_REPORT},
        only=Q(ended="") & ~Q(file=""),
    ),
    Table("log", annotation.LogEntry, "study", "actor coder action detail reason created_at", {"user": ACCOUNT}),
)  # fmt: skip

STAYS_BEHIND = {
    "annotation.Membership": ACCOUNT,
    "annotation.MemberInvitation": SECRET,
    "annotation.FormerToken": SECRET,
    "annotation.QualityCheck": DERIVED,
    "annotation.CoderQuality": DERIVED,
    "annotation.Upload": UNFINISHED,
    "annotation.RecordingUpload": UNFINISHED,
    "annotation.RecordingChunk": UNFINISHED,
    "evaluation.Report": DERIVED,
    "evaluation.Document": DERIVED,
    "evaluation.Comparison": DERIVED,
    "evaluation.ChangedAnswer": DERIVED,
    "transfer.StudyArchive": LOCAL,
    "transfer.StudyImport": LOCAL,
}

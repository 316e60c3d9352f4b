"""How an upload of outputs is to be read: the classifier's name, the scale, a preset, columns and labels."""

from typing import Any

from django import forms
from django.http import QueryDict

from annotation.mapper.form import ColumnRole, MapperForm
from evaluation.models import OutputUpload
from evaluation.services.uploads import MAX_NAME_LENGTH
from evaluation.vendors.generic_columns import SCORE
from evaluation.vendors.labels import LabelMap
from evaluation.vendors.presets import PRESETS

MOST_WORDS = 200
ROLES = [
    ColumnRole("clip", "Clip", "With none, the file's name is the clip's."),
    ColumnRole("frame", "Frame number"),
    ColumnRole("time", "Time", "In any unit, or a clock."),
    ColumnRole("label", "Label", "With none, each label has a column of scores."),
    ColumnRole("confidence", "Confidence"),
    ColumnRole("classifier", "Classifier", "For a file that holds several."),
    ColumnRole("clip_suffix", "Rest of the clip's name", "With s01 and b, the clip is s01_b.", rare=True),
    ColumnRole("time_s", "Time in seconds", rare=True),
    ColumnRole("time_ms", "Time in milliseconds", rare=True),
    ColumnRole("face", "Face number", rare=True),
    ColumnRole("face_found", "Face found", rare=True),
    ColumnRole("face_size", "Face size", rare=True),
]
SCALES = [
    ("", "As the files show"),
    ("probability", "Probability: 0 to 1"),
    ("percent", "Percent: 0 to 100"),
    ("log10-odds", "Log10 odds: evidence around 0"),
]


class UploadForm(MapperForm):
    classifier = forms.CharField(
        label="Classifier name", required=False, max_length=MAX_NAME_LENGTH, help_text="If empty, the files name it."
    )
    scale = forms.ChoiceField(required=False, choices=SCALES, help_text="A known format fixes its own.")
    preset = forms.ChoiceField(
        label="Vendor preset",
        required=False,
        choices=[("", "none"), *((name, preset.title) for name, preset in PRESETS.items())],
        help_text="Brings that vendor's label names.",
    )

    def __init__(self, data: QueryDict | None, upload: OutputUpload, summaries: list[dict[str, Any]]) -> None:
        self.upload, self.table = upload, upload.table or {"columns": [], "sample": [], "proposal": {}}
        study = upload.study
        # Once the files are read, the label mapping shows the score columns that were found by their names.
        score_roles = [
            ColumnRole(SCORE + label, f"Scores for {label}", rare=bool(summaries))
            for label in study.labels
            if not (summaries and self.table["proposal"].get(SCORE + label)) or SCORE + label in upload.columns
        ]
        shown = {name: self.table[name] for name in ("columns", "sample", "proposal")}
        super().__init__(data, roles=[*ROLES, *score_roles] if upload.table else [], **shown)
        self.initial = upload.choices
        if summaries and not upload.table:
            del self.fields["preset"]
        labels = [*study.labels, *filter(None, [study.escape])]
        # A label may have left the study since it was chosen.
        self.chosen = {name: label for name, label in upload.label_map.items() if label in [*labels, None]}
        label_map = LabelMap(study.labels, study.escape or None, self.chosen)
        read = {name: label for summary in summaries for name, label in summary["label_map"].items()}
        words = read or {word: label_map.label(word) for word in self._sample_labels()} | self.chosen
        self.words = dict(sorted(words.items())[:MOST_WORDS])
        self.ask_spellings(self.words, labels, no_label="not scored")

    def choices(self) -> dict[str, Any]:
        """Only what was changed is stated, so that the rest is still found file by file."""
        proposal, accepted = self.table["proposal"], self.table.get("unclear")
        columns = {role: column for role, column in self.mapping.items() if accepted or column != proposal.get(role)}
        words = {word: label for word, label in self.spellings.items() if label != self.words[word]}
        stated = {name: value for name, value in self.cleaned_data.items() if name in OutputUpload.CHOICES}
        merged = {"columns": self.upload.columns | columns, "label_map": self.chosen | words}
        return self.upload.choices | stated | merged

    def _sample_labels(self) -> list[str]:
        column = self.table["proposal"].get("label")
        return [word for row in self.sample if (word := row[self.columns.index(column)].strip())] if column else []

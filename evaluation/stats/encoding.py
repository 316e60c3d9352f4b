"""The input tables as integer arrays in one fixed order, so that no statistic sees text or the order of rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evaluation.stats.arrays import MISSING, Codes, Floats
from evaluation.stats.findings import Findings
from evaluation.stats.inputs import Inputs, Settings
from evaluation.stats.pooling import POOLINGS, UNDETERMINED
from evaluation.stats.report import ALL
from foundation.errors import InputError

MOST_CONDITIONS = 100
SHARE = "share:"


@dataclass(frozen=True)
class Judgements:
    """One entry a judgement, sorted by clip, then coder. `ratings` always has `confidence`; a missing rating is NaN."""

    clip: Codes
    coder: Codes
    label: Codes
    ratings: dict[str, Floats]


@dataclass(frozen=True)
class Outputs:
    """Clips by classifiers. Where a classifier never reported a clip, its label is MISSING.

    shares: clips by classifiers by scored labels, from the `share:<label>` columns. A label with no share counts 0,
        and an answer with no share at all is NaN throughout.
    by_pooling: `label` as it would be under each pooling that the outputs name. Empty if they name none.
    """

    label: Codes
    confidence: Floats
    shares: Floats
    by_pooling: dict[str, Codes]


@dataclass(frozen=True)
class Encoded:
    """A code is a position in `clips`, `coders`, `classifiers` or `labels`.

    clips: indexed by code, with `clip`, `emotion`, `condition` and `subject`. Sorted by condition, so that each
        of `conditions` is a slice of them.
    labels: the `scored` labels first, then the escape label, any others that were given, and `undetermined`.
    subject: each clip's subject. A clip that names none is a subject of its own.
    """

    clips: pd.DataFrame
    conditions: dict[str, slice]
    coders: list[str]
    classifiers: list[str]
    labels: list[str]
    scored: int
    intended: Codes
    subject: Codes
    judgements: Judgements
    outputs: Outputs

    @property
    def undetermined(self) -> int:
        return len(self.labels) - 1

    @property
    def classifier_answers(self) -> Codes:
        """Clips by classifiers. A clip that a classifier never reported counts as undetermined."""
        return np.where(self.outputs.label == MISSING, self.undetermined, self.outputs.label)

    @cached_property
    def clips_by_name(self) -> Codes:
        return np.asarray(self.clips["clip"].argsort(), dtype=np.intp)

    def labels_to_show(self, uses: NDArray[Any]) -> list[int]:
        """The scored labels, and those others that were used."""
        return [code for code, count in enumerate(uses) if code < self.scored or count]


class _Column(NamedTuple):
    """A text column, read once: its distinct values, and which of them each row holds."""

    rows: Codes
    values: pd.Index

    def codes(self, names: list[str] | pd.Index) -> Codes:
        positions = pd.Index(names, dtype="str").get_indexer(self.values)
        return np.append(positions, MISSING)[self.rows]


def _text(column: pd.Series) -> _Column:
    rows, values = pd.factorize(column)
    return _Column(rows, pd.Index(values).astype("str"))


def _numbers(table: pd.DataFrame, name: str) -> Floats:
    return table[name].to_numpy(np.float64, na_value=np.nan)


def _with_columns(table: pd.DataFrame | None, required: list[str], optional: Iterable[str]) -> pd.DataFrame:
    columns = list(dict.fromkeys([*required, *optional]))
    return (pd.DataFrame() if table is None else table).reindex(columns=columns).dropna(subset=required)


def encode(inputs: Inputs, settings: Settings, findings: Findings) -> Encoded:
    scales = ["confidence", *settings.scales]
    judgements = _with_columns(inputs.judgements, ["clip", "coder", "label"], scales)
    outputs = _outputs_under(settings, inputs.outputs, findings)
    judged, coder, chosen = (_text(judgements[name]) for name in ("clip", "coder", "label"))
    reported, classifier, output = (_text(outputs[name]) for name in ("clip", "classifier", "label"))

    clips = _every_clip(inputs.clips, judged.values.union(reported.values, sort=False))
    scheme = [*settings.labels, *([settings.escape] if settings.escape not in (None, UNDETERMINED) else [])]
    others = sorted({*chosen.values, *output.values} - {*scheme, UNDETERMINED})
    labels = [*map(str, scheme), *others, UNDETERMINED]
    coders, classifiers = sorted(coder.values), sorted(classifier.values)
    names = pd.Index(clips["clip"])

    clip, who, label = judged.codes(names), coder.codes(coders), chosen.codes(labels)
    rated = {scale: _numbers(judgements, scale) for scale in scales}
    order = _sorted_by((clip * len(coders) + who) * len(labels) + label, rated.values())
    ratings = {scale: values[order] for scale, values in rated.items()}

    cells, shape = (reported.codes(names), classifier.codes(classifiers)), (len(clips), len(classifiers))
    answers = Outputs(
        np.full(shape, MISSING), np.full(shape, np.nan), np.full((*shape, len(settings.labels)), np.nan), {}
    )
    answers.shares[cells] = _shares(outputs, settings.labels)
    answers.label[cells], answers.confidence[cells] = output.codes(labels), _numbers(outputs, "confidence")
    if np.count_nonzero(answers.label != MISSING) < len(outputs):
        twice = outputs[outputs.duplicated(["classifier", "clip"])].iloc[0]
        raise InputError(f"“{twice['classifier']}” has two answers for the clip “{twice['clip']}”. Keep one of them.")

    answers.by_pooling.update(_labels_by_pooling(inputs.outputs, names, classifiers, labels))

    subject = pd.factorize(clips["subject"])[0]
    return Encoded(
        clips=clips,
        conditions=_conditions(clips["condition"], findings),
        coders=coders,
        classifiers=classifiers,
        labels=labels,
        scored=len(settings.labels),
        intended=_text(clips["emotion"]).codes(labels[: len(settings.labels)]),
        subject=np.where(subject == MISSING, len(clips) + np.arange(len(clips)), subject),
        judgements=Judgements(clip[order], who[order], label[order], ratings),
        outputs=answers,
    )


def _sorted_by(key: Codes, ratings: Iterable[Floats]) -> Codes:
    """A coder who gives a clip the same label twice has equal keys. Their ratings then fix the order of sums."""
    order = np.argsort(key)
    return order if np.diff(key[order]).all() else np.lexsort([*ratings, key])


def _labels_by_pooling(
    table: pd.DataFrame | None, clips: pd.Index, classifiers: list[str], labels: list[str]
) -> Iterator[tuple[str, Codes]]:
    if table is None or "pooling" not in table:
        return
    wanted: dict[str, Any] = {"clip": clips, "classifier": classifiers, "label": labels, "pooling": list(POOLINGS)}
    outputs = table.reindex(columns=list(wanted))
    clip, classifier, label, pooling = (_text(outputs[name]).codes(names) for name, names in wanted.items())
    label[label == MISSING] = labels.index(UNDETERMINED)
    known = (clip != MISSING) & (classifier != MISSING)
    for code, name in enumerate(POOLINGS):
        if (known & (pooling == code)).any():
            rows = known & ((pooling == code) | (pooling == MISSING))
            given = np.full((len(clips), len(classifiers)), MISSING)
            given[clip[rows], classifier[rows]] = label[rows]
            yield name, given


def _shares(outputs: pd.DataFrame, labels: tuple[str, ...]) -> Floats:
    shares = outputs[[SHARE + label for label in labels]].to_numpy(np.float64, na_value=np.nan)
    return np.where((shares > 0).any(axis=1, keepdims=True), np.nan_to_num(shares), np.nan)


def _outputs_under(settings: Settings, table: pd.DataFrame | None, findings: Findings) -> pd.DataFrame:
    pooling, shares = settings.pooling, [SHARE + label for label in settings.labels]
    outputs = _with_columns(table, ["classifier", "clip"], ["label", "confidence", "pooling", *shares])
    applies = outputs["pooling"].isna() | outputs["pooling"].isin([pooling])
    kept = outputs[applies]
    if not applies.all():
        absent = outputs["classifier"].nunique() - kept["classifier"].nunique()
        findings.leave_out("classifiers_without_pooling", absent, f"Classifiers left out, having no {pooling} pooling")
    return kept.assign(label=kept["label"].astype("str").fillna(UNDETERMINED))


def _every_clip(table: pd.DataFrame | None, mentioned: pd.Index) -> pd.DataFrame:
    listed = _with_columns(table, ["clip"], ["emotion", "condition", "subject"]).astype("str").set_index("clip")
    if listed.index.has_duplicates:
        twice = listed.index[listed.index.duplicated()][0]
        raise InputError(f"The clip “{twice}” is in the clip table twice. Keep one of its rows.")
    clips = listed.reindex(listed.index.union(mentioned, sort=False)).rename_axis("clip").reset_index()
    return clips.sort_values(["condition", "clip"], ignore_index=True)


def _conditions(column: pd.Series, findings: Findings) -> dict[str, slice]:
    conditions = {ALL: slice(0, len(column))}
    sizes = column.value_counts(sort=False)
    if len(sizes) > MOST_CONDITIONS:
        findings.notes.append(
            f"There are {len(sizes):,} conditions. Figures are split by condition for up to {MOST_CONDITIONS}."
        )
        return conditions
    for (name, size), end in zip(sizes.items(), sizes.cumsum(), strict=True):
        conditions[f"{ALL} (condition)" if name == ALL else str(name)] = slice(end - size, end)
    if len(sizes):
        findings.leave_out(
            "clips_without_condition", column.isna().sum(), "Clips with no condition, counted under “all” only"
        )
    return conditions

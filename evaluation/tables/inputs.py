"""Reads an evaluation's inputs from files or DataFrames, where no study supplies a label scheme."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd

from annotation.tables import read_clips, read_coders, read_judgements, split_clips
from annotation.tables.cleaning import Repeats, text_key
from annotation.tables.wide import Wide
from evaluation.vendors import SIX_EMOTIONS, Options, Scored, score_outputs
from evaluation.vendors.labels import LabelMap, emotion_of
from evaluation.vendors.summary import with_lacking_labels
from foundation.files import Source
from foundation.tables import listed, quoted

Input = str | os.PathLike[str] | Source | pd.DataFrame


@dataclass(frozen=True)
class Inputs:
    """Clean tables, None where not given. `labels` are the scored labels; `scales` the judgements' rating columns."""

    clips: pd.DataFrame | None
    judgements: pd.DataFrame | None
    coders: pd.DataFrame | None
    outputs: pd.DataFrame | None
    labels: list[str]
    escape: str | None
    scales: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Reading:
    """How to read the clip, judgement and coder tables, where their headers and words do not say."""

    columns: Mapping[str, str | None] = field(default_factory=dict)
    spellings: Mapping[str, str | None] | None = None
    wide: Wide = None
    ratings: Sequence[str] = ()
    repeats: Repeats = None

    def mapping(self, table: str) -> dict[str, str | None]:
        """A role is the judgement table's, unless `clips.` or `coders.` stands before it."""
        chosen = {}
        for name, column in self.columns.items():
            prefix, _, role = name.partition(".")
            if prefix not in ("clips", "coders", "judgements") or not role:
                prefix, role = "judgements", name
            if prefix == table:
                chosen[role] = column
        return chosen


def read_inputs(
    clips: Input | None = None,
    judgements: Input | None = None,
    coders: Input | None = None,
    outputs: Input | Iterable[Input] | None = (),
    labels: Sequence[str] | None = None,
    escape: str | None = "other",
    scale: str | None = None,
    reading: Reading | None = None,
    progress: Callable[[float, int], None] | None = None,
) -> Inputs:
    """Read and match the tables. `outputs` may also hold folders and zips, with scores on `scale`.

    The scored labels are `labels`, and then any other label is refused. Otherwise they are the six emotions if
    every intended label (without any, every judgement) is among them, else every label seen (without
    judgements, in the outputs too). They never include `escape`.
    """
    escape_key = text_key(escape or "")
    scheme = None if labels is None else [label for label in map(str.strip, labels) if text_key(label) != escape_key]
    allowed = None if scheme is None else [*scheme, *filter(None, [escape])]
    clip_table, judged, coder_table = _read_tables(clips, judgements, coders, allowed, reading or Reading())
    names = None if clip_table is None else clip_table["clip"].tolist()
    scales = [] if judged is None else judged.attrs.pop("scales")
    warnings: list[str] = []
    for rows, table in (("Clips", clip_table), ("Judgements", judged), ("Coders", coder_table)):
        if table is not None:
            warnings += table.attrs.pop("warnings")
            warnings += [f"{rows} left out ({why}): {count:,}." for why, count in table.attrs.pop("left_out").items()]

    if scheme is None:
        scheme = _infer_labels(_seen(clip_table, "emotion"), _seen(judged, "label"), escape_key)
        label_map = LabelMap(scheme, escape)
        for source, column in ((clip_table, "emotion"), (judged, "label"), (judged, "secondary_label")):
            if source is not None and column in source:
                warnings += _respell(source, column, label_map)
    if judged is not None and coder_table is not None:
        warnings += _match_coders(coder_table, judged)

    given = [outputs] if isinstance(outputs, str | os.PathLike | Source | pd.DataFrame) else list(outputs or ())
    output_table = None
    if given:
        known = names if judged is None or names is not None else judged["clip"].unique().tolist()
        options = Options(scale=scale)
        score = partial(score_outputs, given, clips=known, options=options, escape=escape, progress=progress)
        scored = score(scheme)
        if labels is None and judged is None and scheme != list(SIX_EMOTIONS):
            # The intended labels alone would spare the classifiers their mistakes, so theirs count as seen too.
            more = [label for label in _unscored_emotions(scored, scheme) if label != emotion_of(escape_key)]
            scheme = [*scheme, *more]
            scored = score(scheme) if more else scored
        output_table = with_lacking_labels(scored.outputs, scored.summary["classifiers"])
        warnings += scored.summary["warnings"]
    return Inputs(clip_table, judged, coder_table, output_table, scheme, escape, scales, warnings)


def _read_tables(
    clips: Input | None, judgements: Input | None, coders: Input | None, labels: list[str] | None, reading: Reading
) -> tuple[pd.DataFrame | None, pd.DataFrame | None, pd.DataFrame | None]:
    """Without a clip table, the judgements' own columns about their clips make one."""
    clip_table = judged = coder_table = None
    shared: dict[str, Any] = {"labels": labels, "spellings": reading.spellings, "repeats": reading.repeats}
    if clips is not None:
        clip_table = read_clips(as_source(clips), mapping=reading.mapping("clips"), **shared)
    if judgements is not None:
        judged = read_judgements(
            as_source(judgements),
            mapping=reading.mapping("judgements"),
            wide=reading.wide,
            ratings=reading.ratings,
            clips=None if clip_table is None else clip_table["clip"].tolist(),
            clip_columns=clip_table is None,
            **shared,
        )
        implied, judged = split_clips(judged.reset_index(drop=True))
        if len(implied.columns) > 1:
            clip_table = implied
            clip_table.attrs = {"warnings": [], "left_out": {}}
    if coders is not None:
        coder_table = read_coders(as_source(coders), mapping=reading.mapping("coders"), repeats=reading.repeats)
    return clip_table, judged, coder_table


def as_source(given: Input) -> Source | pd.DataFrame:
    return given if isinstance(given, Source | pd.DataFrame) else Source.from_path(given)


def _seen(table: pd.DataFrame | None, column: str) -> list[str]:
    return [] if table is None or column not in table else table[column].dropna().unique().tolist()


def _infer_labels(intended: list[str], judged: list[str], escape_key: str) -> list[str]:
    emotions = [emotion_of(label) for label in intended or judged if text_key(label) != escape_key]
    if set(emotions) <= set(SIX_EMOTIONS) and len(set(emotions)) == len(emotions):
        return list(SIX_EMOTIONS)
    covered = set(map(emotion_of, intended)) - {None}
    seen = [*(label for label in judged if emotion_of(label) not in covered), *intended]
    labels = {text_key(label): label for label in seen}
    return [labels[key] for key in sorted(labels) if key != escape_key]


def _unscored_emotions(scored: Scored, labels: list[str]) -> list[str]:
    names = {name for classifier in scored.summary["classifiers"] for name in classifier["label_map"]}
    return sorted(set(filter(None, map(emotion_of, names))) - set(map(emotion_of, labels)))


def _respell(table: pd.DataFrame, column: str, label_map: LabelMap) -> list[str]:
    """One file's `Happy` is another's `happiness`."""
    meant = {label: label_map.label(label) for label in _seen(table, column)}
    table[column] = table[column].replace({old: new for old, new in meant.items() if new and new != old})
    warnings = [
        f"The label {quoted(old)} was read as {quoted(new)}."
        for old, new in meant.items()
        if new and text_key(old) != text_key(new)
    ]
    if unscored := [old for old, new in meant.items() if new is None and column == "label"]:
        warnings.append(f"Coders chose {listed(unscored)}, which cannot win a clip. List the labels to score them too.")
    return warnings


def _match_coders(coders: pd.DataFrame, judgements: pd.DataFrame) -> list[str]:
    judges = {text_key(name): name for name in _seen(judgements, "coder")}
    coders["coder"] = coders["coder"].map(lambda name: judges.get(text_key(name), name))
    absent = sorted(set(judges.values()) - set(coders["coder"]))
    return [f"The coder table lacks {listed(absent, 5)}."] if absent else []

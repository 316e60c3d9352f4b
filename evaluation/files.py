"""Reads an evaluation's inputs from files or DataFrames, where no study supplies a label scheme."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from annotation.tables import read_clips, read_coders, read_judgements
from annotation.tables.cleaning import text_key
from annotation.tables.judgements import ANY_SCALES
from evaluation.vendors import SIX_EMOTIONS, Options, Scored, score_outputs
from evaluation.vendors.labels import LabelMap, emotion_of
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


def read_inputs(
    clips: Input | None = None,
    judgements: Input | None = None,
    coders: Input | None = None,
    outputs: Input | Iterable[Input] | None = (),
    labels: Sequence[str] | None = None,
    escape: str | None = "other",
    scale: str | None = None,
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
    clip_table = None if clips is None else read_clips(as_source(clips), labels=allowed)
    names = None if clip_table is None else clip_table["clip"].tolist()
    judged = None if judgements is None else read_judgements(as_source(judgements), labels=allowed, clips=names)
    coder_table = None if coders is None else read_coders(as_source(coders))
    tables = [table for table in (clip_table, judged, coder_table) if table is not None]
    warnings = [warning for table in tables for warning in table.attrs.pop("warnings")]
    for table in tables:
        warnings += [f"Judgements left out ({why}): {count:,}." for why, count in table.attrs.pop("left_out").items()]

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
        output_table = scored.outputs
        warnings += scored.summary["warnings"]
    scales = [name for name in ANY_SCALES if judged is not None and name in judged]
    return Inputs(clip_table, judged, coder_table, output_table, scheme, escape, scales, warnings)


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

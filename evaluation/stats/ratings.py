"""Ratings, decision times, mixed emotions and clip durations: by label, by condition and by coders' attributes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from evaluation.stats.arrays import MISSING, Codes, Floats, crosstab, ratio
from evaluation.stats.coder_groups import Split, splits_of
from evaluation.stats.consensus import winners
from evaluation.stats.context import Context
from evaluation.stats.data_sheet import video_table
from evaluation.stats.findings import Findings, typed_table
from evaluation.stats.inputs import Inputs

TABLE, PRIVATE_TABLE = "ratings", "private_ratings"
COLUMNS = {
    **dict.fromkeys(("condition", "measure", "scale", "attribute", "level", "label"), "str"),
    "n": "int64",
    **dict.fromkeys(("mean", "sd", "q1", "median", "q3"), "float64"),
}
RATING, FROM_START, FROM_END, DURATION = "rating", "seconds_from_first_frame", "seconds_from_clip_end", "duration_s"
MIXED, MIXED_FOR_ANY, MIXED_FOR_MOST = "mixed_judgements", "clips_mixed_for_any", "clips_mixed_for_most"
FEWEST_CODERS_SHARED = 3


@dataclass(frozen=True)
class _Values:
    """One entry a judgement or a clip. `who` is its coder, or for a clip the group of coders that it stands for."""

    clip: Codes
    who: Codes
    label: Codes
    value: Floats

    def ordered(self) -> "_Values":
        """Those with a value, lowest first."""
        rows = np.argsort(self.value)[: np.count_nonzero(~np.isnan(self.value))]
        return _Values(self.clip[rows], self.who[rows], self.label[rows], self.value[rows])


def analyse(context: Context, inputs: Inputs, findings: Findings) -> None:
    """Unlike the other families, this one also reads columns that are not encoded."""
    data, judged = context.data, context.data.judgements
    measures = {
        (RATING, name): _Values(judged.clip, judged.coder, judged.label, v) for name, v in judged.ratings.items()
    }
    measures |= {(name, ""): values for name, values in _times_and_mixed(context, inputs, findings)}
    measures = {key: values.ordered() for key, values in measures.items()}
    durations = _durations(context, inputs)
    grid = _Grid(context)
    everyone = Split("", [""], np.zeros(len(data.coders), dtype=np.intp))
    rows: dict[str, list[tuple[object, ...]]] = {TABLE: [], PRIVATE_TABLE: []}

    def add(key: tuple[str, str], values: _Values, level: Codes, split: Split, private: bool) -> None:
        for condition, name, *summary in grid.summaries(values, level, split.levels):
            rows[PRIVATE_TABLE if private else TABLE].append((condition, *key, split.attribute, name, *summary))

    for split in [everyone, *splits_of(inputs.coders, data.coders, findings)]:
        for key, values in measures.items():
            private = grid.exposes(values, split)
            add(key, values, split.level[values.who], split, private)
            if key == (MIXED, ""):
                for name, clips in _mixed_clips(values, split, len(data.clips)):
                    add((name, ""), clips, clips.who, split, private)
        if durations is not None:
            clips = _by_consensus(context, durations, split)
            votes = _Values(judged.clip, judged.coder, judged.label, durations[judged.clip])
            add((DURATION, ""), clips, clips.who, split, grid.exposes(votes, split))
    findings.tables |= {name: typed_table(table, COLUMNS) for name, table in rows.items()}


def _numbers(table: pd.DataFrame, name: str) -> Floats:
    return table[name].to_numpy(np.float64, na_value=np.nan) if name in table else np.full(len(table), np.nan)


def _times_and_mixed(context: Context, inputs: Inputs, findings: Findings) -> Iterator[tuple[str, _Values]]:
    data, table = context.data, inputs.judgements
    if table is None or not data.coders or {"decision_ms", "mixed", "secondary_label"}.isdisjoint(table):
        return
    names = {"clip": data.clips["clip"].tolist(), "coder": data.coders, "label": data.labels}
    codes = []
    for column, known in names.items():
        rows, values = pd.factorize(table[column])
        codes.append(np.append(pd.Index(known, dtype="str").get_indexer(values.astype("str")), MISSING)[rows])
    kept = (np.array(codes) != MISSING).all(axis=0)
    clip, coder, label = (code[kept] for code in codes)

    decision, end = _numbers(table, "decision_ms")[kept], _numbers(table, "clip_end_ms")[kept]
    if "timing_flags" in table:
        flagged = table["timing_flags"].astype("str").fillna("").ne("").to_numpy()[kept] & ~np.isnan(decision)
        findings.leave_out("flagged_times", flagged.sum(), "Decision times left out, their trials being flagged")
        decision[flagged] = np.nan
    yield FROM_START, _Values(clip, coder, label, decision / 1000)
    yield FROM_END, _Values(clip, coder, label, (decision - end) / 1000)

    mixed = _numbers(table, "mixed")[kept]
    if "secondary_label" in table:
        second = table["secondary_label"].notna().to_numpy()[kept]
        # Where only the second label tells, having none means one emotion.
        mixed = np.fmax(mixed, np.where(second, 1, 0 if np.isnan(mixed[second]).any() else np.nan))
    # Where nobody gave a second emotion, nobody may have been asked for one: 0% would mislead.
    if np.nansum(mixed):
        yield MIXED, _Values(clip, coder, label, mixed)


def _mixed_clips(mixed: _Values, split: Split, clips: int) -> Iterator[tuple[str, _Values]]:
    cells = mixed.clip, split.level[mixed.who], (clips, len(split.levels))
    share = ratio(crosstab(*cells, mixed.value), crosstab(*cells))
    clip, level = np.nonzero(~np.isnan(share))
    for name, above in ((MIXED_FOR_ANY, 0), (MIXED_FOR_MOST, 0.5)):
        flags = (share[clip, level] > above).astype(np.float64)
        yield name, _Values(clip, level, np.full(len(clip), MISSING), flags).ordered()


def _durations(context: Context, inputs: Inputs) -> Floats | None:
    if inputs.clips is None or DURATION not in inputs.clips or not context.data.coders:
        return None
    return video_table(context)[DURATION].to_numpy()


def _by_consensus(context: Context, durations: Floats, split: Split) -> _Values:
    """Each clip under the majority label of each group of coders that has one."""
    judged, levels = context.data.judgements, len(split.levels)
    shape = len(durations) * levels, len(context.data.labels)
    votes = crosstab(judged.clip * levels + split.level[judged.coder], judged.label, shape)
    label = winners(votes, context.settings.quorum).label
    clip, level = np.divmod(np.flatnonzero(label != MISSING), levels)
    return _Values(clip, level, label[label != MISSING], durations[clip]).ordered()


class _Grid:
    """Cells of conditions by levels by labels. Position 0 is all conditions, and also all labels."""

    def __init__(self, context: Context) -> None:
        data = context.data
        self.conditions, self.labels = list(data.conditions), ["", *data.labels]
        self.condition = np.zeros(len(data.clips), dtype=np.intp)
        for place, clips in enumerate(data.conditions.values()):
            self.condition[clips] = place

    def exposes(self, values: _Values, split: Split) -> bool:
        """Whether any cell rests on one or two coders. If so all are private, as the rest would give it away."""
        if not split.attribute:
            return False
        cell = self.condition[values.clip] * len(self.labels) + values.label
        cell, coder = np.divmod(pd.unique(cell * len(split.level) + values.who), len(split.level))
        coders = np.bincount(cell * len(split.levels) + split.level[coder])
        return bool(((coders > 0) & (coders < FEWEST_CODERS_SHARED)).any())

    def summaries(self, values: _Values, level: Codes, levels: list[str]) -> list[tuple[object, ...]]:
        """Rows of condition, level, label, n, mean, SD and quartiles, from values that are lowest first."""
        shape = len(self.conditions), len(levels), len(self.labels)
        small = np.min_scalar_type(int(np.prod(shape)))  # small keys sort in linear time
        by_level = (level * shape[2]).astype(small)
        by_condition = (self.condition[values.clip] * shape[1] * shape[2]).astype(small)
        by_label = (values.label + 1).astype(small)
        found: dict[int, list[float]] = {}
        for conditions, labels in product(
            *([None, part] if part.any() else [None] for part in (by_condition, by_label))
        ):
            cells = by_level + sum(part for part in (conditions, labels) if part is not None)
            # A clip with no condition falls in the cell of all conditions, which an earlier pass has filled.
            found = _summarise(cells, values.value) | found
        names = list(product(self.conditions, levels, self.labels))
        return [(*names[cell], *found[cell]) for cell in sorted(found)]


def _summarise(cells: Codes, ascending: Floats) -> dict[int, list[float]]:
    if not len(cells):
        return {}
    order = np.argsort(cells, kind="stable")
    cells, values = cells[order], ascending[order]
    starts = np.flatnonzero(np.append(True, cells[1:] != cells[:-1]))
    sizes = np.diff(starts, append=len(cells))
    means = np.add.reduceat(values, starts) / sizes
    sds = np.sqrt(ratio(np.add.reduceat((values - means.repeat(sizes)) ** 2, starts), sizes - 1))
    beyond, place = np.modf((sizes - 1) * np.array([[0.25], [0.5], [0.75]]))
    below = starts + place.astype(np.intp)
    quartiles = values[below] + beyond * (values[below + (beyond > 0)] - values[below])
    return dict(zip(cells[starts].tolist(), np.vstack([sizes, means, sds, quartiles]).T.tolist(), strict=True))

"""Counts an "other" answer as the label that its free text means, and gives the agreement before that."""

from dataclasses import replace

import numpy as np
import pandas as pd

from evaluation.stats import agreement
from evaluation.stats.context import Context
from evaluation.stats.findings import Findings
from evaluation.stats.inputs import Inputs, Settings
from evaluation.stats.words import DECIDED, WAITING, WordMapper
from foundation.words import counted

BEFORE = "{}_before_mapping"


def map_answers(inputs: Inputs, settings: Settings, findings: Findings) -> tuple[Inputs, pd.DataFrame | None]:
    """The inputs with new labels, and the judgements that changed. No free text goes any further."""
    table = inputs.judgements
    if table is None or "other_text" not in table:
        return inputs, None
    rows = np.flatnonzero(table["other_text"].notna())
    others = table.iloc[rows][["clip", "coder", "label", "other_text"]].set_axis(rows).dropna()
    others = others[others["label"] == settings.escape]
    inputs = replace(inputs, judgements=table.drop(columns="other_text"))
    if others.empty:
        return inputs, None
    answers = f"“{settings.escape}” answers with free text"
    if settings.other_answers == "raw":
        findings.notes.append(f"Mapping is off. The {answers} all count as “{settings.escape}”: {len(others):,}.")
        return inputs, None

    mapper = WordMapper(inputs.words, settings.labels, settings.escape)
    text, texts = pd.factorize(others["other_text"].astype("str"))
    read = pd.DataFrame([mapper.read(each) for each in texts.tolist()]).iloc[text].set_axis(others.index)
    moved = read[read["label"].isin(settings.labels)]
    source = "the shipped, model-written word list" if inputs.words is None else "the word list"
    decided, waiting = (moved["status"] == DECIDED).sum(), read["status"].isin(WAITING).sum()
    findings.notes.append(
        f"Mapped {len(moved):,} of {len(others):,} {answers} to a label: {len(moved) - decided:,} by {source} and "
        f"{decided:,} by a person. Negated, ambiguous or unknown, and still “{settings.escape}”: {waiting:,}."
    )
    if mapper.unused:
        unused = counted(len(mapper.unused), "category name")
        findings.notes.append(f"The word list has {unused} that no label matches, whose words were not used.")
    if moved.empty:
        return inputs, None
    labels = table["label"].to_numpy(dtype=object, copy=True)
    labels[moved.index] = moved["label"]
    mapped = table.drop(columns="other_text").assign(label=pd.array(labels, dtype="str"))
    return replace(inputs, judgements=mapped), mapped.iloc[moved.index][["clip", "coder", "label"]]


def add_agreement_before(context: Context, moved: pd.DataFrame, findings: Findings) -> None:
    data, judged = context.data, context.data.judgements
    names = {"clip": data.clips["clip"].tolist(), "coder": data.coders, "label": data.labels}
    codes = tuple(pd.Index(names[name]).get_indexer(pd.Index(moved[name].astype("str"))) for name in names)
    shape = tuple(map(len, names.values()))
    changed = np.isin(
        np.ravel_multi_index((judged.clip, judged.coder, judged.label), shape), np.ravel_multi_index(codes, shape)
    )
    given = replace(judged, label=np.where(changed, data.scored, judged.label))  # the escape label follows the scored
    before = Findings()
    agreement.analyse(replace(context, data=replace(data, judgements=given, classifiers=[])), before)
    findings.figures += [(BEFORE.format(statistic), *rest) for statistic, *rest in before.figures]

"""Evaluate files or DataFrames, with no server and no database."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from evaluation import stats
from evaluation.stats import Report
from evaluation.tables.inputs import Input, Reading, as_source, read_inputs
from evaluation.tables.words import read_words
from foundation.errors import InputError

__all__ = ["InputError", "Report", "evaluate", "html_report"]


def evaluate(
    *,
    clips: Input | None = None,
    judgements: Input | None = None,
    coders: Input | None = None,
    outputs: Input | Sequence[Input] | None = None,
    labels: Sequence[str] | str | None = None,
    escape: str = "other",
    method: str = "default",
    seed: int = 0,
    reference: str = "automatic",
    quorum: int = 1,
    pooling: str = "odds",
    scale: str | None = None,
    where: Mapping[str, str | Sequence[str]] | None = None,
    rounds: str | Sequence[str] = (),
    words: Input | None = None,
    other_answers: str = "mapped",
    columns: Mapping[str, str | None] | None = None,
    spellings: Mapping[str, str | None] | None = None,
    wide: Sequence[str] | bool | None = None,
    ratings: Sequence[str] | str = (),
    repeats: Literal["first", "last"] | None = None,
    progress: Callable[[float, int], None] | None = None,
) -> Report:
    """Every figure that the tables allow. Each table is a path or a DataFrame, which is left unchanged.

    clips: `clip`, and optionally `emotion` (the intended label), `condition` and `subject`.
    judgements: `clip`, `coder`, `label`, and optionally ratings such as `confidence`.
    coders: `coder`, then attributes.
    outputs: one or several tables, folders or zips of classifiers' outputs, per clip or per frame.
    labels: the scored labels, as a list or with commas. By default the six emotions where every intended label
        is among them, else every label seen.
    escape: the label that means "no/other emotion".
    method: `default`, or `published` for the method of Dupré et al. (2020).
    seed: for everything that is resampled.
    reference: `intended`, `majority`, `weighted`, `dawid-skene`, or `automatic`: intended if any, else majority.
    quorum: the fewest votes with which a label can be the majority label.
    pooling: how frames become one answer a clip: `odds`, `mean`, `peak` or `vote`.
    scale: `probability`, `percent` or `log10-odds`, for frame scores that do not show their scale.
    where: the values to keep for some clip columns, such as `{"subject": ["s01", "s02"]}`.
    rounds: the rounds to keep. Classifiers too are then scored only on the clips that were judged in them.
    words: `word` and `label`, to map the `other_text` of escape answers. By default the shipped, model-written list.
    other_answers: `mapped`, or `raw` to leave every escape answer as it is.
    columns: the judgements' columns by role, such as `{"coder": "Pt.id"}`. For the other tables, write the role as
        `clips.emotion` or `coders.coder`.
    spellings: what the tables' words mean, such as `{"1": "anger"}`. None stands for no answer.
    wide: for judgements with a column for each coder, those columns, or True for all that have no other role.
    ratings: rating scales to read beside `confidence` and `genuineness`.
    repeats: `first` or `last`, the row to keep where one is repeated. By default repeats are refused.
    progress: called with how many files of `outputs` have been read, and how many there are.

    Bad input raises `InputError`, with the file, row and column. The readers' warnings come first in `report.notes`.
    """
    if judgements is None and (outputs is None or (isinstance(outputs, Sequence) and not outputs)):
        raise InputError("There is nothing to evaluate. Give judgements, classifiers' outputs or both.")
    if labels is not None:
        listed = labels.split(",") if isinstance(labels, str) else map(str, labels)
        labels = [label for label in listed if label.strip()]
        if not labels:
            raise InputError("The list of labels is empty. Name the scored labels, or leave the list out.")
    # Made first, so that a mistyped choice is refused before large files are read.
    settings = stats.Settings((), method=method, seed=seed, reference=reference, quorum=quorum, pooling=pooling)
    chosen: dict[str, Any] = {"where": where or {}, "rounds": rounds, "other_answers": other_answers}
    settings = replace(settings, **chosen)
    spellings = {str(word): label for word, label in (spellings or {}).items()}
    reading = Reading(columns or {}, spellings, wide, [ratings] if isinstance(ratings, str) else ratings, repeats)
    read = read_inputs(
        clips,
        judgements,
        coders,
        outputs,
        labels=labels,
        escape=escape,
        scale=scale,
        reading=reading,
        progress=progress,
    )
    word_table = None if words is None else read_words(as_source(words), read.labels)
    report = stats.evaluate(
        stats.Inputs(read.clips, read.judgements, read.coders, read.outputs, word_table),
        replace(settings, labels=tuple(read.labels), escape=read.escape, scales=tuple(read.scales)),
    )
    return replace(report, notes=[*read.warnings, *report.notes])


def html_report(report: Report, *, title: str = "Evaluation", simulated: bool = False) -> str:
    """Every figure, a methods paragraph and the data sheet, as one HTML document that opens offline.

    It names clips and coders. With `simulated`, it and each of its charts say that the data are simulated.
    """
    # Imported here because they bring Django's templates, which `evaluate` does without.
    from evaluation.figures.results import Results
    from evaluation.publishing.document import report_document
    from evaluation.reports.stored import stored_in_memory
    from evaluation.stats.sources import CLASSIFIER

    board = report.tables["leaderboard"]
    classifiers = sorted(set(board.loc[board["kind"] == CLASSIFIER, "source"]))
    slots = {name: slot for slot, name in enumerate(classifiers)}
    return report_document(Results(stored_in_memory(report), simulated=simulated, classifier_slots=slots), title)

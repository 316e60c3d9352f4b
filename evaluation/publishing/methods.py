"""A methods paragraph for a paper. A sentence appears only where the report holds what it describes."""

from collections.abc import Iterator, Sequence

from evaluation.figures.results import Results
from evaluation.stats import Report
from evaluation.stats.caveats import FEW_SUBJECTS
from evaluation.stats.curves import MOST_POINTS_RESAMPLED
from evaluation.stats.filters import describe
from evaluation.stats.intervals import FEWEST_SUBJECTS
from evaluation.stats.other_answers import BEFORE
from evaluation.stats.report import ALL
from evaluation.stats.sources import AVERAGE_CODER, PANEL
from foundation.words import counted

POOLINGS = {
    "odds": "summing each label's odds over the frames with a face",
    "mean": "averaging each label's score over the frames with a face",
    "peak": "taking each label's highest score in any frame with a face",
    "vote": "giving each frame with a face one vote",
}
REFERENCES = {
    "intended": "the clip's intended label",
    "majority": "the label that most coders chose",
    "weighted": "the label with the highest sum of coders' confidence",
    "dawid-skene": "the most probable label under Dawid and Skene's model of each coder's errors",
}
COMPARED_ON = {"accuracy": "were scored on", "AUC": "answered"}
COEFFICIENTS = {
    "fleiss_kappa": "Fleiss' kappa (in Fleiss, Levin and Paik's form for unequal numbers of ratings)",
    "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
}


def methods_paragraph(results: Results, *, shared: bool = False) -> str:
    """A filter's values can be the names of clips, or of files named after coders, so `shared` leaves them out."""
    report = results.report
    defined = report.figures.dropna(subset="value")
    found = set(defined["statistic"])
    sentences = ["The data are simulated."] if results.simulated else []
    sentences += _corpus(results, shared)
    if "accuracy" in found:
        sentences += _scoring(report, found, set(defined.loc[defined["statistic"] == "accuracy", "source"]))
    if coefficients := [name for statistic, name in COEFFICIENTS.items() if statistic in found]:
        sentences.append(f"Agreement was measured by {_joined(coefficients)}, on clips with two or more ratings.")
    if (defined["statistic"].eq("panel_size_accuracy") & defined["detail"].ne("1")).any():
        sentences.append("Smaller panels were formed from subsets of the coders; there a tie earned partial credit.")
    if defined["low"].count():
        sentences += _uncertainty(report, found)
    sentences.append(f"The random seed was {report.settings.seed}.")
    return " ".join(sentences)


def notes(report: Report, *, shared: bool) -> list[str]:
    filters = describe(report.settings)
    return [note for note in report.notes if not (shared and filters and filters in note)]


def _corpus(results: Results, shared: bool) -> Iterator[str]:
    counts, settings = results.report.counts, results.report.settings
    sizes = results.stored.table("data_sheet").set_index("condition")["clips"].drop(ALL)
    subjects = f" of {counted(counts['subjects'], 'subject')}" if counts["subjects"] else ""
    conditions = f" ({_joined([f'{n:,} {name}' for name, n in sizes.items()])})" if len(sizes) else ""
    yield f"We analysed {counted(counts['clips'], 'clip')}{conditions}{subjects}."
    if columns := [*dict(settings.where), *(["round"] if settings.rounds else [])]:
        yield f"We selected by {_joined(columns)}." if shared else f"We kept those where {describe(settings)}."
    if counts["judgements"]:
        yield f"They received {counted(counts['judgements'], 'judgement')} from {counted(counts['coders'], 'coder')}."
    if settings.labels:
        escape = f"; “{settings.escape}” stood for no or another emotion" if settings.escape else ""
        yield f"The scored labels were {_joined(settings.labels)}{escape}."
    if results.report.figures["statistic"].eq(BEFORE.format("fleiss_kappa")).any():
        yield f"Answers of “{settings.escape}” whose free text meant one scored label were counted as that label."
    if counts["classifiers"]:
        yield f"We evaluated {counted(counts['classifiers'], 'classifier')}."
        poolings = results.stored.table("sensitivity")["pooling"]  # empty where nothing could be scored
        if poolings.empty or poolings.count():
            yield f"Any scores given per frame were pooled into one label a clip by {POOLINGS[settings.pooling]}."


def _scoring(report: Report, found: set[str], sources: set[str]) -> Iterator[str]:
    settings = report.settings
    quorum = f", with at least {settings.quorum} votes" if settings.reference == "majority" else ""
    yield f"An answer was right if it was {REFERENCES[settings.reference]}{quorum if settings.quorum > 1 else ''}."
    if settings.reference != "intended":
        yield "Clips on which that label was tied, or was not a scored label, were left out."
        if AVERAGE_CODER in sources:
            yield "Each coder was left out in turn, and scored on the others' consensus, as was any classifier."
    if AVERAGE_CODER in sources:
        panel = ", and the panel answers with the scored label that most coders chose" if PANEL in sources else ""
        yield f"The average coder counts each judgement once{panel}."
    if sources - {AVERAGE_CODER}:
        yield "A source's ties, and clips for which a classifier had no answer, counted as wrong."
    if "auc" in found:
        yield "The AUC is the area under the ROC curve with which a source's confidence tells its right answers " + (
            "from its wrong ones; as in Dupré et al. (2020), answers at confidence 0 were kept in"
            + (", and the panel had a point for every label chosen for a clip." if PANEL in sources else ".")
            if settings.method == "published"
            else "from its wrong ones; clips without an answer were left out of it."
        )


def _uncertainty(report: Report, found: set[str]) -> Iterator[str]:
    unit = "subject" if report.counts["subjects"] >= FEWEST_SUBJECTS else "clip"
    jackknife = f"a leave-one-{unit}-out jackknife with Student's t"
    if unit == "subject" and any(FEW_SUBJECTS in note for note in report.notes):
        jackknife += f" (leave-one-clip-out where a figure rests on {FEW_SUBJECTS})"
    scales = {name.removesuffix("_sd") for name in found if name.endswith("_sd")}
    compared = [name for statistic, name in (("accuracy_d", "accuracy"), ("auc_d", "AUC")) if statistic in found]
    if report.settings.method == "published" and "accuracy" in found:
        yield "The 95% interval of an accuracy is its mean ± 1.96 standard errors."
        if "auc" in found and report.settings.reference == "intended":
            yield (
                "AUCs were given intervals, and compared in pairs without correction, by a bootstrap of right and "
                f"wrong answers (2,000 replicates or, past {MOST_POINTS_RESAMPLED:,} answers, its exact variance)."
            )
            compared = [name for name in compared if name != "AUC"]
        if scales:
            yield "The intervals of ratings take each rating as independent."
        yield f"Other intervals come from {jackknife}."
    else:
        yield f"The 95% intervals come from {jackknife}."
        if "accuracy" in found:
            yield (
                f"For accuracy{' and AUC' if 'auc' in found else ''} it works on the logit scale, with degrees of "
                f"freedom from Kish's effective number of {unit}s; no accuracy's interval is narrower than Wilson's."
            )
        if "accuracy" in found and report.counts["coders"] > 1:
            yield "For the average coder, coders were treated as a sample too."
        if "fleiss_kappa" in found and report.counts["coders"] > 2:
            what = "coders' agreement and ratings" if scales else "coders' agreement"
            yield f"The intervals of {what} also allow for the sampling of coders."
    if compared:
        pairs = _joined([f"in {name} on the clips that both {COMPARED_ON[name]}" for name in compared])
        yield f"Pairs of sources were compared {pairs}, by the same jackknife, with Holm's correction in each table."
    if any(f"{scale}_t" in found for scale in scales):
        yield "Ratings were compared between conditions by " + (
            "the pooled t test, without correction."
            if report.settings.method == "published"
            else "the same jackknife, with Holm's correction; pooled t and Cohen's d describe the difference."
        )


def _joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

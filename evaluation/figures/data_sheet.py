"""The corpus at a glance, as a paper that introduces it would tabulate it."""

from typing import Any

from evaluation.figures.parts import Cell, Column, Content, Figure, Table, Tile, count, decimals, number, percent
from evaluation.figures.results import Results
from evaluation.stats.report import ALL

NOT_KNOWN = Cell("", "not known")
COUNTS = {"clips": "Clips", "subjects": "Subjects", "coders": "Coders", "judgements": "Judgements"}
AGREEMENT = {"fleiss_kappa": ("Fleiss' kappa", decimals), "raw_agreement": ("Raw agreement", percent)}


def content(results: Results) -> Content:
    sheet = results.stored.table("data_sheet")
    conditions = results.report.conditions if results.condition == ALL else [results.condition]
    by_condition = {row["condition"]: row for row in sheet.to_dict("records")}
    columns = [_facts(results, by_condition[condition]) for condition in conditions]
    titles = [Column("All clips" if condition == ALL else condition, numeric=True) for condition in conditions]
    rows = [[Cell(name), *(facts[name] for facts in columns)] for name in columns[0]]
    figure = Figure(
        "corpus",
        "The corpus",
        "Durations, resolution and frame rate are those of the clips with video, as coders see it. "
        "Agreement is among coders, with 95% intervals.",
        Table([Column("Property"), *titles], [row for row in rows if any(cell != NOT_KNOWN for cell in row[1:])]),
    )
    tiles = [Tile(title, columns[0][title]) for title in COUNTS.values() if columns[0][title] != NOT_KNOWN]
    return Content(tiles, [figure, *_labels(results)])


def _facts(results: Results, row: dict[Any, Any]) -> dict[str, Cell]:
    def known(name: str, places: int) -> Cell:
        value = row[name]
        return number(value, lambda _: f"{value:,.{places}f}") if value == value else NOT_KNOWN

    def between(name: str) -> Cell:
        low, high = row[f"{name}_min"], row[f"{name}_max"]
        if low != low:
            return NOT_KNOWN
        text = " to ".join(dict.fromkeys(f"{round(value, 2):,g}" for value in (low, high)))
        return Cell(text, more={"min": low, "max": high})

    agreement = {
        title: results.estimate(statistic, "coders", condition=row["condition"]).cell(as_text)
        for statistic, (title, as_text) in AGREEMENT.items()
    }
    return {
        "Clips": count(row["clips"]),
        "Clips with video": count(row["videos"]),
        "Total duration (s)": known("duration_total", 1),
        "Median duration (s)": known("duration_median", 2),
        "Shortest to longest (s)": between("duration"),
        "Resolution": Cell(row["resolutions"]) if row["resolutions"] else NOT_KNOWN,
        "Frames a second": between("frame_rate"),
        "Subjects": count(row["subjects"]) if row["subjects"] else NOT_KNOWN,
        "Coders": count(row["coders"]),
        "Judgements": count(row["judgements"]),
        "Judgements a clip": between("judgements"),
        "Scored labels": count(len(results.report.settings.labels)),
        **(agreement if row["judgements"] else {}),
        "Classifiers": count(row["classifiers"]),
    }


def _labels(results: Results) -> list[Figure]:
    table = results.table("label_uses")
    titles = {"intended": "Clips intended to show it", "judgements": "Judgements that chose it"}
    used = [name for name in titles if table[name].any()]
    rows = [[Cell(row["label"]), *(count(row[name]) for name in used)] for row in table.to_dict("records")]
    columns = [Column("Label"), *(Column(titles[name], numeric=True) for name in used)]
    how_to_read = "The label scheme, and how often each label occurs. Only primary labels count."
    return [Figure("label-scheme", "Labels", how_to_read, Table(columns, rows))] if used else []

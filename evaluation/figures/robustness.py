"""For the leaderboard: whether its order survives other choices, and scores that need no reference label."""

import pandas as pd

from evaluation.figures import charts
from evaluation.figures.parts import Cell, Column, Figure, Spec, Table, decimals, percent, undefined
from evaluation.figures.results import Results, source_title
from evaluation.stats.sources import AVERAGE_CODER, CLASSIFIER

REFERENCE_TITLES = {
    "intended": "Intended",
    "majority": "Majority",
    "weighted": "Weighted",
    "dawid-skene": "Dawid-Skene",
}


def figures(results: Results) -> list[Figure]:
    board = results.table("leaderboard")
    classifiers = list(board.loc[board["kind"] == CLASSIFIER, "source"])
    if not classifiers:
        return []
    return [figure for figure in (_order(results, classifiers), _distributions(results, classifiers)) if figure]


def _order(results: Results, classifiers: list[str]) -> Figure | None:
    table, settings = results.table("sensitivity"), results.report.settings
    pooling = table["pooling"].fillna("")
    names = table["reference"].map(REFERENCE_TITLES) + pooling.where(pooling == "", ", " + pooling)
    if names.nunique() < 2 or len(classifiers) < 2:
        return None
    chosen = set(names[(table["reference"] == settings.reference) & pooling.isin(["", settings.pooling])])
    rows: list[list[Cell]] = []
    points: list[Spec] = []
    for name, variant in table.groupby(names, sort=False):
        ranked = {s: (rank, value) for s, rank, value in variant[["source", "rank", "accuracy"]].to_numpy(dtype=object)}
        points += [
            {"name": name, "step": len(rows), "source": source, "rank": rank, "text": percent(value)}
            for source, (rank, value) in ranked.items()
        ]
        cells = [
            Cell(percent(ranked[s][1]), f"rank {ranked[s][0]}", value=ranked[s][1], more={"rank": ranked[s][0]})
            if s in ranked
            else undefined("It has no answers under this pooling.")
            for s in classifiers
        ]
        clips = int(variant["clips"].iloc[0])
        rows.append(
            [Cell(str(name), badge="chosen" if name in chosen else ""), *cells, Cell(f"{clips:,}", value=clips)]
        )
    first = "Reference, pooling" if pooling.any() else "Reference"
    return Figure(
        "order",
        "Does the order hold?",
        f"Each classifier's rank by accuracy under each {first.lower().replace(',', ' and')}. {_verdict(table)}",
        Table([Column(first), *(Column(title, numeric=True) for title in (*classifiers, "Clips"))], rows),
        results.chart(_rank_lines(points, {source: results.colour(source) for source in classifiers})),
        table_shown=False,
    )


def _verdict(table: pd.DataFrame) -> str:
    ranks = table.groupby("source")["rank"].agg(["min", "max"])
    moving, leaders = (ranks["min"] != ranks["max"]).sum(), ranks.index[ranks["max"] == 1]
    if not moving:
        return "The order is the same under all of them."
    lead = f"{leaders[0]} is always first" if len(leaders) == 1 else "No classifier is always alone in first place"
    return f"{lead}; the rank changes for {moving} of {len(ranks)}."


def _rank_lines(points: list[Spec], colours: dict[str, str]) -> Spec:
    variants, ranks = list(dict.fromkeys(point["name"] for point in points)), list(range(1, len(colours) + 1))
    by_source = {"field": "source", "type": "nominal"}
    shapes = [charts.SHAPES[place % len(charts.SHAPES)] for place in range(len(colours))]
    return {
        "data": {"values": points},
        "height": 34 * len(variants),
        "encoding": {
            "y": {"field": "name", "type": "nominal", "scale": {"domain": variants}, "axis": {"title": None}},
            "x": {
                "field": "rank",
                "type": "ordinal",
                "scale": {"domain": ranks},
                "axis": {"title": "Rank", "labelAngle": 0},
            },
            "color": by_source | {"scale": {"domain": list(colours), "range": list(colours.values())}},
        },
        "layer": [
            {
                "mark": {"type": "line", "strokeWidth": 2, "opacity": 0.55, "aria": False},
                "encoding": {"order": {"field": "step", "type": "quantitative"}},
            },
            {
                "mark": {"type": "point", "filled": True, "size": 110, "opacity": 1},
                "encoding": {
                    "shape": by_source | {"scale": {"domain": list(colours), "range": shapes}},
                    "tooltip": [
                        {"field": "source", "title": "Classifier"},
                        {"field": "name", "title": "Under"},
                        {"field": "text", "title": "Accuracy"},
                    ],
                },
            },
        ],
    }


def _distributions(results: Results, classifiers: list[str]) -> Figure | None:
    agreement = {source: results.estimate("expected_agreement", source) for source in (AVERAGE_CODER, *classifiers)}
    sources = sorted((s for s in agreement if agreement[s].defined), key=lambda source: -agreement[source].value)
    if not sources:
        return None
    with_shares = any(results.estimate("js_divergence", source).defined for source in sources)
    rows = []
    for source in sources:
        divergence = results.estimate("js_divergence", source)
        row = [Cell(source_title(source), colour=results.colour(source)), agreement[source].cell(percent)]
        if with_shares:
            row.append(divergence.cell(lambda bits: decimals(bits, 3)) if divergence.defined else Cell("", "no shares"))
        rows.append([*row, Cell(f"{agreement[source].n:,}", value=agreement[source].n)])
    titles = ["Expected agreement", *(["Jensen-Shannon divergence"] if with_shares else []), "Clips"]
    return Figure(
        "against-all-votes",
        "Against all the votes",
        "Expected agreement is the chance that a source's answer matches a coder picked at random; it needs no "
        "reference label."
        + (" Divergence runs from 0, when its shares equal those of the votes, to 1." if with_shares else ""),
        Table([Column("Source"), *(Column(title, numeric=True) for title in titles)], rows),
    )

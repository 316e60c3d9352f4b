"""Cohen's kappa for each pair of coders who share enough clips."""

import numpy as np
import pandas as pd
from scipy import sparse

from evaluation.stats.agreement import UNANIMOUS
from evaluation.stats.arrays import Codes, Flags, ratio, renumber
from evaluation.stats.context import Context
from evaluation.stats.findings import Estimate, Findings, typed_table

FEWEST_SHARED_CLIPS = 20
MOST_PAIRS_KEPT = 500
# Two judgements of one clip are a meeting. Their number grows with the square of the coders on a clip.
MOST_MEETINGS = 30_000_000
NO_INTERVAL = "A mean over pairs of coders has no interval: see Fleiss' kappa."
TABLE = "private_coder_pairs"
COLUMNS = dict.fromkeys(("condition", "first", "second"), "str") | {
    "clips": "int64",
    "raw_agreement": "float64",
    "kappa": "float64",
}


def analyse(context: Context, findings: Findings) -> None:
    data, judged = context.data, context.data.judgements
    names = np.array(data.coders, dtype=object)
    kept = _within_reach(judged.clip, judged.coder, findings)
    clip, coder, label = judged.clip[kept], judged.coder[kept], judged.label[kept]
    rows: list[tuple[object, ...]] = []
    for condition, clips in data.conditions.items() if data.coders else ():
        here = slice(*np.searchsorted(clip, [clips.start, clips.stop]))
        pairs = _pairs(clip[here], coder[here], label[here], (len(data.clips), len(names)))
        why = UNANIMOUS if len(pairs) else f"No two coders share {FEWEST_SHARED_CLIPS} clips here."
        mean, count = Estimate(float(pairs["kappa"].mean())), pairs["kappa"].count()
        findings.add("mean_cohen_kappa", condition, "coders", mean, n=count, why=why, no_interval=NO_INTERVAL)
        lowest = pairs.sort_values(["kappa", "first", "second"]).head(MOST_PAIRS_KEPT)
        rows += [(condition, names[a], names[b], *rest) for a, b, *rest in lowest.itertuples(index=False)]
    findings.tables[TABLE] = typed_table(rows, COLUMNS)


def _within_reach(clip: Codes, coder: Codes, findings: Findings) -> Flags:
    """The judgements of as many of the busiest coders as can be compared in a few seconds."""
    work = np.bincount(coder)
    rank = np.argsort(np.argsort(-work, kind="stable"))[coder]
    compared = len(work)
    while (np.bincount(clip[rank < compared]) ** 2).sum() > MOST_MEETINGS and compared > 30:
        compared //= 2
    findings.leave_out(
        "coders_not_paired", len(work) - compared, f"Coders left out of Cohen's kappa, beyond the {compared:,} busiest"
    )
    return rank < compared


def _pairs(clip: Codes, coder: Codes, label: Codes, shape: tuple[int, int]) -> pd.DataFrame:
    # Where a coder judged a clip several times, those judgements share one vote.
    visit = np.cumsum(np.diff(clip * shape[1] + coder, prepend=-1) > 0)
    weight = 1 / np.bincount(visit)[visit]

    def matrix(rows: Flags | slice) -> sparse.csr_array:
        return sparse.csr_array((weight[rows], (clip[rows], coder[rows])), shape=shape)

    seen = matrix(slice(None))
    met = (seen.T @ seen).tocoo()
    enough = (met.data.round() >= FEWEST_SHARED_CLIPS) & (met.row < met.col)
    first, second, shared = met.row[enough], met.col[enough], met.data[enough].round()
    agreed, by_chance = np.zeros((2, len(shared)))
    code, used = renumber(label)
    for one in range(used if len(shared) else 0):
        chose = matrix(code == one)
        both, either = (chose.T @ chose).tocsr(), (chose.T @ seen).tocsr()
        agreed += both[first, second] / shared
        by_chance += either[first, second] * either[second, first] / shared**2
    kappa = ratio(agreed - by_chance, np.where(np.isclose(by_chance, 1), 0, 1 - by_chance))
    return pd.DataFrame({"first": first, "second": second, "clips": shared, "raw_agreement": agreed, "kappa": kappa})

"""Each coder's quality figures and flags. Tables in, a table out."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import betainc

CHANCE = 0.01  # a flag needs a result this unlikely for a coder who is just at its threshold
KNOWN_ACCURACY = 0.8
SHARE_OF_PEER_AGREEMENT = 0.8
SHARE_OF_USUAL_TIME = 0.5
FLAGGED_TRIALS = 0.2
FAILED_TRIALS = 0.1


def coder_figures(coders: pd.DataFrame, judgements: pd.DataFrame, label_count: int) -> pd.DataFrame:
    """A row for each of `coders`, with the fields of `CoderQuality`.

    `coders` is indexed by id, and has `ordered` (whether the order of their answers is known), `failures`,
    `known_answered` and `known_right`. `judgements` is in the order of answering, and has `coder`, `clip`, `round`,
    `label`, `usable`, `decision_ms` and `flagged`.
    """
    rows = judgements.assign(label=judgements["label"].astype("category"))
    table = coders.join([_votes(rows), _speed(rows), _runs(rows)]).reindex(coders.index)
    counts = ["judged", "compared", "timed", "flagged_trials"]
    table[counts] = table[counts].fillna(0).astype(int)
    table["longest_run"] = table["longest_run"].where(table["ordered"]).astype(float)
    table["known_accuracy"] = table["known_right"] / table["known_answered"].replace(0, np.nan)
    table["agreement"] = table["agreed"] / table["compared"].replace(0, np.nan)
    table["peer_agreement"] = table["peers_agreed"] / table["with_peers"].replace(0, np.nan)
    chosen, by_others = _label_counts(rows, coders.index, label_count)
    names = np.array([*rows["label"].cat.categories, ""], dtype=object)
    table["commonest_label"] = names[np.where(table["judged"] > 0, chosen.argmax(axis=1), -1)]
    table["commonest_share"] = chosen.max(axis=1) / table["judged"].replace(0, np.nan)
    raised = _flags(table, chosen, by_others)
    table["flags"] = [" ".join(raised.columns[row]) for row in raised.to_numpy(dtype=bool)]
    table["flag_count"] = raised.sum(axis=1)
    return table.drop(columns=["ordered", "failures", "agreed", "with_peers", "own_agreed", "peers_agreed", "fast"])


def _flags(table: pd.DataFrame, chosen: np.ndarray, by_others: np.ndarray) -> pd.DataFrame:
    judged, failures = table["judged"], table["failures"]
    usual = (by_others + 1) / (by_others + 1).sum(axis=1, keepdims=True)  # smoothed: few others prove little
    commonest = np.take_along_axis(usual, chosen.argmax(axis=1)[:, None], axis=1)[:, 0]
    run_chance = judged * (usual ** table["longest_run"].to_numpy()[:, None]).sum(axis=1)
    expected_agreement = SHARE_OF_PEER_AGREEMENT * table["peer_agreement"]
    return pd.DataFrame(
        {
            "known": _too_few(table["known_right"], table["known_answered"], KNOWN_ACCURACY),
            "agreement": _too_few(table["own_agreed"], table["with_peers"], expected_agreement),
            "speed": _too_few(table["timed"] - table["fast"], table["timed"], 0.5),
            "repeats": (run_chance < CHANCE) | _too_few(judged - chosen.max(axis=1), judged, (1 - commonest) / 2),
            "timing": _too_few(judged - table["flagged_trials"], judged, 1 - FLAGGED_TRIALS),
            "failures": _too_few(judged, judged + failures, 1 - FAILED_TRIALS),
        }
    )


def _too_few(hits: pd.Series, tries: pd.Series, rate: float | pd.Series | np.ndarray) -> pd.Series:
    """A one-sided binomial test. As the beta function, it also takes hits that are sums of shares."""
    hits, tries = hits.astype(float), tries.astype(float)
    return (hits < tries) & (betainc(tries - hits, hits + 1, np.asarray(1 - rate, dtype=float)) < CHANCE)


def _others_votes(rows: pd.DataFrame) -> Iterator[np.ndarray]:
    """For each label in turn: how many usable judgements by other coders gave it to each row's clip."""
    clips = pd.factorize(rows["clip"])[0]
    pairs = pd.factorize(pd.factorize(rows["coder"])[0] * len(rows) + clips)[0]
    codes, usable = rows["label"].cat.codes.to_numpy(), rows["usable"].to_numpy(dtype=bool)

    def votes_for(code: int) -> np.ndarray:
        votes = usable & (codes == code)
        return np.bincount(clips, votes)[clips] - np.bincount(pairs, votes)[pairs]

    return map(votes_for, range(len(rows["label"].cat.categories)))


def _votes(rows: pd.DataFrame) -> pd.DataFrame:
    others, same, pairs = np.zeros((3, len(rows)))
    codes = rows["label"].cat.codes.to_numpy()
    for code, votes in enumerate(_others_votes(rows)):
        others += votes
        same += votes * (codes == code)
        pairs += votes * (votes - 1)
    share = same / np.maximum(others, 1)
    parts = {
        "judged": np.ones(len(rows)),
        "compared": others > 0,
        "agreed": share,
        "with_peers": others > 1,
        "own_agreed": share * (others > 1),
        "peers_agreed": pairs / np.maximum(others * (others - 1), 1),
    }
    return pd.DataFrame(parts).groupby(rows["coder"].to_numpy()).sum()


def _label_counts(rows: pd.DataFrame, coders: pd.Index, label_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Coders by labels: how often they chose each, and how often the others did on the same clips."""
    places = coders.get_indexer(pd.Index(rows["coder"]))
    chosen, by_others = np.zeros((2, len(coders), max(label_count, len(rows["label"].cat.categories))))
    np.add.at(chosen, (places, rows["label"].cat.codes.to_numpy()), 1)
    for code, votes in enumerate(_others_votes(rows)):
        by_others[:, code] = np.bincount(places, votes, minlength=len(coders))
    return chosen, by_others


def _speed(rows: pd.DataFrame) -> pd.DataFrame:
    flagged = rows["flagged"].astype(bool)
    times = rows["decision_ms"].astype(float).mask(flagged)
    usual = times.where(rows["usable"].astype(bool)).groupby(rows["round"]).transform("median")
    parts = pd.DataFrame(
        {"timed": times.notna(), "fast": times < SHARE_OF_USUAL_TIME * usual, "flagged_trials": flagged}
    )
    return parts.groupby(rows["coder"]).sum().assign(median_decision_ms=times.groupby(rows["coder"]).median())


def _runs(rows: pd.DataFrame) -> pd.DataFrame:
    order = np.argsort(rows["coder"].to_numpy(dtype=int), kind="stable")
    coders, codes = rows["coder"].to_numpy(dtype=int)[order], rows["label"].cat.codes.to_numpy(dtype=int)[order]
    starts = np.flatnonzero(np.diff(coders, prepend=-1) | np.diff(codes, prepend=-1))
    return pd.DataFrame({"longest_run": np.diff(starts, append=len(rows))}).groupby(coders[starts]).max()

"""Against a consensus, a coder also shapes the labels that the other coders are scored on."""

import numpy as np

from evaluation.stats.arrays import Floats, ratio
from evaluation.stats.consensus import winners
from evaluation.stats.context import Context
from evaluation.stats.sources import Answers

# With two coders a clip, each counts for as much in the other's score as in their own: twice the influence.
MOST_INFLATION = 4.0


def inflation(context: Context, answers: Answers) -> float:
    """How much more the average coder's accuracy varies between sets of coders than their own scores show.

    Each judgement is removed in turn, and the clip's other coders are scored again on the majority without it.
    """
    judgements, scored = context.data.judgements, context.data.scored
    first, last = answers.clip[0], answers.clip[-1]
    rows = slice(*np.searchsorted(judgements.clip, [first, last + 1]))
    votes, coder = context.votes[first : last + 1], judgements.coder[rows]
    cell = judgements.clip[rows] - first, judgements.label[rows]

    own = _scores(votes, scored)
    whole = (own * votes).sum(axis=2)
    accuracy = ratio(*whole.sum(axis=1))
    in_all = np.zeros_like(own)
    for label in range(votes.shape[1]):
        chosen = votes[:, label] > 0
        rest = _without(votes[chosen], label)
        in_all[:, chosen, label] = whole[:, chosen] - (_scores(rest, scored) * rest).sum(axis=2)

    def among_coders(effect: Floats) -> Floats:
        surplus = (effect[0] - accuracy * effect[1])[cell]
        return (np.bincount(coder, surplus - surplus.mean()) ** 2).sum()

    return float(np.fmin(np.fmax(ratio(among_coders(in_all), among_coders(own)), 1), MOST_INFLATION))


def _without(votes: Floats, label: int) -> Floats:
    return votes - (np.arange(votes.shape[1]) == label)


def _scores(votes: Floats, scored: int) -> Floats:
    """For a vote for each label on each clip: whether it is right, and whether the others give it a reference."""
    scores = np.zeros((2, *votes.shape))
    for label in range(votes.shape[1]):
        chosen = votes[:, label] > 0
        reference = winners(_without(votes[chosen], label)).label
        usable = (reference >= 0) & (reference < scored)
        scores[:, chosen, label] = usable & (reference == label), usable
    return scores

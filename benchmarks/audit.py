"""What coders saw acknowledged, against what is stored. Import this inside `servers.installation`."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Count, Q

from annotation.models import Judgement, Round, Trial
from benchmarks.coders import SimulatedCoder
from foundation.secrets import digest


def lost_and_duplicated(coders: Sequence[SimulatedCoder]) -> Counter[str]:
    faults = Counter({"lost": 0, "duplicated": 0})
    for coder in coders:
        own = Q(coder__token_digest=digest(coder.token))
        clip_of = dict(Trial.objects.filter(own).values_list("number", "clip"))
        stored = Counter(Judgement.objects.filter(own).values_list("clip", flat=True))
        faults["lost"] += sum(clip_of.get(number, 0) not in stored for number in coder.acknowledged)
        faults["duplicated"] += stored.total() - len(stored)
    return faults


def off_quota(round_: Round) -> dict[str, int]:
    """Counted from the judgements themselves, surplus ones included, and not from the product's own counters."""
    judged = round_.study.clips.annotate(count=Count("judgements", filter=Q(judgements__round=round_)))
    quota = round_.protocol["quota"]
    return {
        "clips_over_quota": judged.filter(count__gt=quota).count(),
        "clips_under_quota": judged.filter(count__lt=quota).count(),
    }

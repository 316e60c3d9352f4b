"""A recording's layers, clips and labels as an ELAN file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd
from django.http import HttpResponse
from django.utils import timezone
from django.utils.text import slugify

from annotation.elan.writing import write_eaf
from annotation.models import Judgement, Recording
from annotation.recordings.frame_times import stored_frame_times
from annotation.segments.selectors import layers_compared
from annotation.segments.spans import Span
from evaluation.figures.one_clip import VOTE_FIELDS, counted_votes
from evaluation.stats import Settings
from evaluation.stats.consensus import winners
from foundation.downloads import attachment

Tier = tuple[str, list[Span]]


def eaf_download(recording: Recording) -> HttpResponse:
    study = recording.study
    mark = "simulated " if study.simulated else ""
    content = write_eaf(
        [(mark + name, spans) for name, spans in (*_layer_tiers(recording), *_clip_tiers(recording))],
        stored_frame_times(recording.frame_times),
        video=f"{recording.name}.mp4",
        author="Affectbench",
        date=timezone.now(),
    )
    name = slugify(mark + recording.name, allow_unicode=True) or "recording"
    return HttpResponse(content, content_type="application/xml", headers=attachment(f"{name}.eaf"))


def _layer_tiers(recording: Recording) -> Iterator[Tier]:
    for layer in layers_compared(recording):
        yield layer.name, [Span(each.begin_s, each.end_s, each.label, each.note) for each in layer.segments.all()]


def _clip_tiers(recording: Recording) -> Iterator[Tier]:
    """Clips that were split out of others have tiers of their own, and so has each coder in each round."""
    clips = recording.clips.exclude(begin_s=None).order_by("id").values_list("id", "parent", "name", "begin_s", "end_s")
    spans: dict[str, Span] = {}
    depths: dict[int | None, int] = {}
    cuts: dict[int, list[str]] = defaultdict(list)
    for pk, parent, name, begin_s, end_s in clips:
        depths[pk] = depths.get(parent, -1) + 1
        spans[str(pk)] = Span(begin_s or 0, end_s or 0, name)
        cuts[depths[pk]].append(str(pk))
    rows = Judgement.objects.usable().filter(clip__recording=recording).order_by("round", "coder__name")
    judgements = [(str(clip), *rest) for clip, *rest in rows.values_list(*VOTE_FIELDS, "coder__name")]
    judgements = [row for row in judgements if row[0] in spans]
    consensus = _consensus(counted_votes(recording.study, [row[:-1] for row in judgements])[0]) if judgements else {}
    for depth, own in sorted(cuts.items()):
        ending = f", split {depth}" if depth else ""
        yield f"Clips{ending}", [spans[clip] for clip in own]
        yield f"Consensus{ending}", [replace(spans[clip], label=consensus[clip]) for clip in own if clip in consensus]
    coders: dict[str, list[Span]] = defaultdict(list)
    for clip, _, round_name, label, _, coder in judgements:
        coders[f"{round_name}: {coder}"].append(replace(spans[clip], label=label))
    yield from coders.items()


def _consensus(votes: pd.DataFrame) -> Mapping[str, str]:
    """Each clip's majority label. A tie names its labels."""
    tally = pd.crosstab(votes["clip"], votes["label"])
    counts = tally.to_numpy(float)
    won = winners(counts, Settings.quorum)
    return {
        clip: ("tie: " if tie else "") + " / ".join(tally.columns[row == top])
        for clip, row, label, top, tie in zip(tally.index, counts, *won, strict=True)
        if tie or label >= 0
    }

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Clip, Coverage, Round, Study
from annotation.presets import PRESETS
from annotation.protocol import Protocol
from annotation.services.studies import scheme_of, study_touch
from foundation.bulk import insert_frame, read_frame
from foundation.errors import InputError

MAX_NAME_LENGTH = 200


def protocol_for(study: Study, **settings: Any) -> Protocol:
    """The study's scheme under its preset's protocol, but for `settings`."""
    return Protocol.for_scheme(scheme_of(study), PRESETS[study.preset].protocol | settings)


def playable_clips(study: Study) -> QuerySet[Clip]:
    return study.clips.exclude(video="")


def clips_left_out(round_: Round) -> QuerySet[Clip]:
    """The clips that fit the round but are not in it: all of them until it opens, then those that came later."""
    clips = playable_clips(round_.study).exclude(Exists(round_.coverage.filter(clip=OuterRef("pk"))))
    return clips.filter(condition__in=round_.conditions) if round_.conditions else clips


@transaction.atomic
def round_create(study: Study, *, name: str, conditions: Sequence[str] = (), **settings: Any) -> Round:
    """A draft. `settings` are fields of `Protocol`, in their JSON form."""
    study = Study.objects.select_for_update(no_key=True).get(pk=study.pk)  # its scheme must not change meanwhile
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"A round's name must have 1 to {MAX_NAME_LENGTH} characters.")
    if study.rounds.filter(name=name).exists():
        raise InputError(f"This study already has a round called “{name}”. Choose another name.")
    known = study.clips.filter(condition__in=conditions).values_list("condition", flat=True).distinct()
    if unknown := set(conditions) - set(known):
        raise InputError(f"No clip has the condition “{min(unknown)}”. Spell it as the clip table does.")
    protocol = protocol_for(study, **settings)
    return study.rounds.create(name=name, conditions=sorted(set(conditions)), protocol=protocol.to_json())


@transaction.atomic
def round_open(round_: Round) -> None:
    """A draft takes in its clips now. A closed round carries on with the ones that it had."""
    _lock(round_)
    if round_.state == Round.State.DRAFT:
        _take_in_clips(round_)
    if not round_.coverage.exists():
        raise InputError("This round has no clip with a video. Upload videos on the Clips page, then open it.")
    round_.state = Round.State.OPEN
    round_.save(update_fields=["state"])


@transaction.atomic
def round_close(round_: Round) -> None:
    """No more clips are shown. Answers to clips that coders have already seen are still stored."""
    _lock_once_opened(round_)
    round_.state = Round.State.CLOSED
    round_.save(update_fields=["state"])


@transaction.atomic
def round_add_clips(round_: Round) -> int:
    """Take in the clips that came after the round opened, and return how many."""
    _lock_once_opened(round_)
    return _take_in_clips(round_)


@transaction.atomic
def round_delete(round_: Round, *, confirmed_name: str = "") -> None:
    """Its coders and their judgements go with it. Where there are judgements, its name must be typed."""
    study_touch(round_.study)
    _lock(round_)
    if round_.state == Round.State.OPEN:
        raise InputError("This round is open. Close it first.")
    if confirmed_name.strip() != round_.name and round_.judgements.exists():
        raise InputError(f"To delete this round and its judgements, type its name: {round_.name}")
    round_.delete()


def _lock(round_: Round) -> None:
    round_.refresh_from_db(from_queryset=Round.objects.select_for_update(no_key=True))
    if round_.state == Round.State.IMPORTED:
        raise InputError("This round was imported: coders cannot join it, and it is deleted on the Judgements page.")


def _lock_once_opened(round_: Round) -> None:
    _lock(round_)
    if round_.state == Round.State.DRAFT:
        raise InputError("This round is still a draft. Open it first.")


def _take_in_clips(round_: Round) -> int:
    clips = read_frame(clips_left_out(round_).values_list("id"), ["clip_id"])
    clips["lot"] = np.random.default_rng().random(len(clips))
    insert_frame(Coverage, clips, round=round_, quota=round_.protocol["quota"], lot=0)
    if connection.vendor == "postgresql":
        # A planner that takes the round for empty sorts all its clips for every trial.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE annotation_coverage")
    round_.clip_count = round_.coverage.count()
    round_.save(update_fields=["clip_count"])
    return len(clips)

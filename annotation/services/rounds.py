from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Clip, Coverage, LogEntry, Recording, Round, Study
from annotation.rounds.drafting import drafted, preset_of, scheme_changes, starting_settings
from annotation.rounds.protocol import Protocol
from annotation.rounds.selection import Criterion, checked_selection, playable_clips, selected
from annotation.scheme import Scheme
from annotation.self_report.subjects import has_self_reports, subjects_enrol
from annotation.services.log import log
from annotation.services.studies import study_hold, study_touch, study_update
from foundation.bulk import insert_frame
from foundation.errors import InputError
from foundation.models import User

MAX_NAME_LENGTH = 200


def clips_left_out(round_: Round) -> QuerySet[Clip]:
    """The clips that fit the round but are not in it: all until it opens, then those that came later."""
    if round_.state == Round.State.IMPORTED or round_.is_self_annotation:
        return Clip.objects.none()
    clips = playable_clips(round_.study).exclude(name__in=Protocol.from_json(round_.protocol).clips_set_aside)
    return selected(clips.exclude(Exists(round_.coverage.filter(clip=OuterRef("pk")))), round_.selection)


def unused_name(study: Study, pattern: str, start: int = 1) -> str:
    """`pattern` with the first number in place of its last `#` that gives a name that no round has."""
    before, _, after = pattern.rpartition("#")
    taken = set(study.rounds.values_list("name", flat=True))
    return next(name for number in count(start) if (name := f"{before}{number}{after}") not in taken)


@transaction.atomic
def round_create(
    study: Study, *, name: str, preset: str = "", selection: Sequence[Criterion] = (), **settings: Any
) -> Round:
    """A draft. `settings` are fields of `Protocol`, in their JSON form. The study gains the labels that it lacks."""
    study_hold(study)
    round_ = Round(study=study, invitation_only=preset_of(study, preset).invitation_only)
    round_.name, round_.selection = checked_name(round_, name), checked_selection(study, selection)
    protocol, scheme = drafted(study, starting_settings(study, preset) | settings)
    _widen_scheme(study, scheme)
    round_.protocol = protocol.to_json()
    round_.save()
    return round_


@transaction.atomic
def round_update(
    round_: Round,
    *,
    name: str | None = None,
    selection: Sequence[Criterion] | None = None,
    restart_coders: bool = False,
    **settings: Any,
) -> None:
    """Change what is given. Once there are judgements, only the name can change."""
    study = round_.study
    study_hold(study)
    round_lock(round_)
    if not round_.is_self_annotation:
        _protocol_change(round_, selection, settings, restart_coders)
    elif settings or selection is not None:
        raise InputError("This round is self-annotation. Change its settings below rounds/self-annotation/.")
    if name is not None and name.strip() != round_.name:
        round_.name = checked_name(round_, name)
        if round_.judgements.exists():
            study_touch(study)  # the judgement table names rounds
    round_.save(update_fields=["name", "protocol", "selection"])


@transaction.atomic
def round_copy(round_: Round, *, name: str = "", **changes: Any) -> Round:
    """A draft with its own link. Codes and invitations stay behind: they belong to one study at the service."""
    study = round_.study
    study_hold(study)
    round_lock(round_)
    copy = study.rounds.create(
        name=unused_name(study, f"{round_.name[: MAX_NAME_LENGTH - 20]} (copy #)"),
        kind=round_.kind,
        protocol=round_.protocol,
        selection=round_.selection,
        max_coders=round_.max_coders,
        invitation_only=round_.invitation_only,
    )
    subjects_enrol(copy, Recording.objects.filter(raters__round=round_).exclude(subject=""))
    round_update(copy, name=None if name in ("", round_.name) else name, **changes)
    return copy


@transaction.atomic
def round_open(round_: Round, *, by: User | None = None) -> None:
    """A draft takes in its clips now. A closed round carries on with the ones that it had."""
    round_lock(round_)
    if round_.is_self_annotation:
        if not Recording.objects.filter(raters__round=round_).exists():
            raise InputError("This round has no recording. Edit it and choose some, then open it.")
    elif round_.state == Round.State.DRAFT:
        _take_in_clips(round_)
    if not round_.is_self_annotation and not round_.coverage.exists():
        raise InputError("This round has no clip with a video. Upload videos on the Clips page, then open it.")
    if by and round_.state != Round.State.OPEN:
        log(round_.study, by, LogEntry.Action.SHARED, f"The videos of “{round_.name}”, by opening that round")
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
    if round_.is_self_annotation:
        raise InputError("This round is self-annotation: it has recordings, and no clips.")
    return _take_in_clips(round_)


@transaction.atomic
def round_delete(round_: Round, *, by: User, confirmed_name: str = "") -> None:
    """Its coders and their judgements go with it. Where there are judgements, its name must be typed."""
    study_touch(round_.study)
    round_lock(round_)
    if round_.state == Round.State.OPEN:
        raise InputError("This round is open. Close it first.")
    if confirmed_name.strip() != round_.name and (round_.judgements.exists() or has_self_reports(round_)):
        answers = "self-reports" if round_.is_self_annotation else "judgements"
        raise InputError(f"To delete this round and its {answers}, type its name: {round_.name}")
    log(round_.study, by, LogEntry.Action.DELETED, f"The round “{round_.name}”, with all its answers")
    round_.delete()


def checked_name(round_: Round, name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"A round's name must have 1 to {MAX_NAME_LENGTH} characters.")
    if round_.study.rounds.filter(name=name).exists():
        raise InputError(f"This study already has a round called “{name}”. Choose another name.")
    return name


def _protocol_change(
    round_: Round, selection: Sequence[Criterion] | None, settings: dict[str, Any], restart_coders: bool
) -> None:
    study = round_.study
    protocol, scheme = drafted(study, round_.protocol | settings)
    selection = round_.selection if selection is None else checked_selection(study, selection)
    if (protocol, selection) != (Protocol.from_json(round_.protocol), round_.selection):
        _return_to_start(round_, restart_coders)
        Round.objects.filter(pk=round_.pk).update(protocol={})  # so that its own old scales do not block new ranges
        _widen_scheme(study, scheme)
        round_.protocol, round_.selection = protocol.to_json(), selection
        if round_.state != Round.State.DRAFT and not _take_in_clips(round_):
            raise InputError("That would leave this round with no clip. Choose other clips.")


def _widen_scheme(study: Study, scheme: Scheme) -> None:
    if scheme_changes(study, scheme):
        study_update(study, name=study.name, description=study.description, scheme=scheme)


def _return_to_start(round_: Round, restart_coders: bool) -> None:
    """Remove the round's coders and clips, since those coders' pages and consent belong to the old protocol.

    An answer is stored under its coder's lock, so it either came before the check or finds its coder gone.
    Newcomers wait for the round's lock, which the caller holds.
    """
    joined = len(round_.coders.select_for_update().order_by("pk").values_list("pk"))
    if round_.judgements.exists():
        raise InputError("This round has judgements, so its protocol and clips are fixed. Copy it to change them.")
    if joined and not restart_coders:
        who = "1 coder has" if joined == 1 else f"{joined:,} coders have"
        raise InputError(f"{who} joined under the present protocol. To change it, confirm that they start again.")
    round_.invitations.update(coder=None)
    round_.coders.all().delete()
    round_.coverage.all().delete()


def round_lock(round_: Round) -> None:
    round_.refresh_from_db(from_queryset=Round.objects.select_for_update(no_key=True))
    if round_.state == Round.State.IMPORTED:
        raise InputError("This round was imported: coders cannot join it, and it is deleted on the Judgements page.")


def _lock_once_opened(round_: Round) -> None:
    round_lock(round_)
    if round_.state == Round.State.DRAFT:
        raise InputError("This round is still a draft. Open it first.")


def _take_in_clips(round_: Round) -> int:
    clips = pd.DataFrame({"clip_id": sorted(clips_left_out(round_).values_list("pk", flat=True))})
    clips["lot"] = np.random.default_rng().random(len(clips))
    insert_frame(Coverage, clips, round=round_, quota=round_.protocol["quota"], lot=0)
    if connection.vendor == "postgresql":
        # A planner that takes the round for empty sorts all its clips for every trial.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE annotation_coverage")
    round_.clip_count = round_.coverage.count()
    round_.save(update_fields=["clip_count"])
    return len(clips)

"""How a coder comes into a round, comes back to it, and leaves it."""

import random
import re
import secrets
from datetime import timedelta
from typing import Any

from django.utils import timezone

from annotation.coding.places import holds_expire
from annotation.coding.seats import round_lock, seat_find
from annotation.coding.services import coder_with
from annotation.models import Coder, FormerToken, Round
from annotation.rounds.protocol import Protocol
from annotation.rounds.recruitment import Recruitment
from annotation.services.coders import coder_erase
from foundation.errors import InputError
from foundation.group_commit import short_transaction
from foundation.secrets import digest, new_secret

TOKEN = re.compile(r"[\w-]{22,64}", re.ASCII)
# By round, since a classroom or a proxy puts any number of honest coders behind one address.
JOIN_LIMITS = ((2_000, timedelta(minutes=1)), (20_000, timedelta(hours=1)))


class TooManyJoinsError(InputError):
    pass


def coder_join(round_: Round, *, consent: str, version: Any = None, token: Any = None, participant_id: Any = "") -> str:
    """Store a new coder with the consent text that they agreed to, and return their token.

    A browser proposes its own token, so that it can repeat a join whose reply was lost. An invited coder's token is
    their invitation's secret. A page also gives the `version` of the protocol that it shows.
    """
    token = _checked(token or new_secret())
    holds_expire(round_.pk)
    _admit(round_.pk, consent, version, token, participant_id.strip() if isinstance(participant_id, str) else "")
    return token


def entry_problem(round_: Round, participant_id: str) -> str | None:
    """Why someone without an invitation cannot join by their link, as a key of the page's words."""
    recruitment = Recruitment(**round_.recruitment)
    if round_.invitation_only:
        return "invitation_needed"
    if not recruitment.parameter or recruitment.is_id(participant_id):
        return None
    return "id_unreplaced" if participant_id else "id_missing"


def resume_secret_issue(coder: Coder) -> str:
    """For the round's link with `?resume=SECRET`, which moves the coder to another browser. It replaces any earlier."""
    if coder.round_id is None:
        raise InputError("This coder was imported, so has no work to resume.")
    if hasattr(coder, "invitation"):
        raise InputError("This coder was invited. Send their personal link again: it resumes on any device.")
    secret = new_secret()
    Coder.objects.filter(pk=coder.pk).update(resume_digest=digest(secret))
    return secret


@short_transaction
def coder_resume(round_: Round, *, secret: Any, token: Any) -> str:
    """Use up a resume link. From now on this token alone opens the coder's work."""
    token = _checked(token)
    waiting = round_.coders.filter(resume_digest=digest(_checked(secret)))
    if _is_theirs(round_, token):
        return token
    coder = waiting.select_for_update(no_key=True).first()
    if coder is None:
        raise InputError(Protocol.from_json(round_.protocol).page_words["resume_used"])
    if coder.token_digest:
        FormerToken.objects.update_or_create(digest=coder.token_digest, defaults={"coder": coder, "dealt": coder.dealt})
    waiting.update(token_digest=digest(token), resume_digest="")
    return token


def coder_withdraw(token: str) -> None:
    """The wish is committed first, so that it stands even if erasing fails."""
    coder = coder_with(token)
    Coder.objects.filter(pk=coder.pk).update(withdrawn_at=timezone.now())
    coder_erase(coder)


@short_transaction
def _admit(round_id: int, consent: str, version: Any, token: str, participant_id: str) -> None:
    locked = round_lock(round_id)
    if _is_theirs(locked, token):
        return
    protocol = Protocol.from_json(locked.protocol)
    words = protocol.page_words
    if locked.state != Round.State.OPEN:
        raise InputError(words["closed_title"])
    if consent != protocol.consent or version not in (None, protocol.version):
        raise InputError(words["protocol_changed"])
    invitation = locked.invitations.filter(secret=token, coder=None).first()
    if invitation or not Recruitment(**locked.recruitment).parameter:
        participant_id = ""
    if not invitation and (problem := entry_problem(locked, participant_id)):
        raise InputError(words[problem])
    if participant_id and locked.coders.filter(participant_id__iexact=participant_id).exists():
        raise InputError(words["id_taken"])
    if not invitation and _is_busy(locked):
        raise TooManyJoinsError(words["busy"])
    if not seat_find(locked):
        raise InputError(words["no_seat"])
    now = timezone.now()
    coder = locked.coders.create(
        study_id=locked.study_id,
        name=f"coder-{secrets.token_hex(5)}",
        token_digest=digest(token),
        participant_id=participant_id,
        consent_text=consent,
        consented_at=now,
        seen_at=now,
        label_order=_shuffled_labels(protocol) if protocol.shuffle_labels else [],
    )
    if invitation:
        invitation.coder = coder
        invitation.save(update_fields=["coder"])


def _checked(token: Any) -> str:
    if not isinstance(token, str) or not TOKEN.fullmatch(token):
        raise InputError("A token or secret is 22 to 64 random letters, digits, - or _.")
    return token


def _is_theirs(round_: Round, token: str) -> bool:
    """Whether the token already opens a coder of this round."""
    rounds = list(Coder.objects.filter(token_digest=digest(token)).values_list("round", flat=True))
    if rounds and rounds != [round_.pk]:
        raise InputError("That token belongs to another round. Propose a new one.")
    return bool(rounds)


def _is_busy(round_: Round) -> bool:
    arrivals, now = round_.coders.order_by("-pk").values_list("created_at", flat=True), timezone.now()
    return any(moment > now - span for most, span in JOIN_LIMITS for moment in arrivals[most - 1 : most])


def _shuffled_labels(protocol: Protocol) -> list[str]:
    """The escape label stays last."""
    names = random.sample(protocol.label_names, len(protocol.labels))
    return sorted(names, key=lambda name: name == protocol.escape)

from datetime import timedelta

from django.http import HttpResponseBase
from django.utils import timezone
from django.utils.http import parse_header_parameters

from annotation.models import Coder, LogEntry, Study
from foundation.models import User

ADMINISTRATOR = "the administrator"  # the actor of what a command does
READING_LOGGED_EVERY = timedelta(hours=1)


def log(
    study: Study,
    user: User | None,
    action: LogEntry.Action,
    detail: str,
    *,
    actor: str = "",
    reason: str = "",
    coder: Coder | None = None,
) -> None:
    """Call it in the transaction that does the deed. Give `coder` where it is about one, so that erasure finds it."""
    study.log.create(user=user, actor=actor, action=action, detail=detail, reason=reason, coder=coder)


def log_download(study: Study, user: User, response: HttpResponseBase) -> None:
    """Every response below a study passes here, so no new kind of download can go unlogged."""
    disposition, parameters = parse_header_parameters(response.get("Content-Disposition", ""))
    if disposition == "attachment":
        log(study, user, LogEntry.Action.EXPORTED, parameters.get("filename", "A file"))


def log_reading(study: Study, user: User, what: str) -> None:
    """For what a program takes in many requests: one entry stands for an hour of them."""
    action, detail = LogEntry.Action.EXPORTED, f"{what}, through the API"
    recent = study.log.filter(user=user, action=action, created_at__gt=timezone.now() - READING_LOGGED_EVERY)
    if not recent.filter(detail=detail).exists():
        log(study, user, action, detail)

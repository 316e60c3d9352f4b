from django.db import transaction
from django.http import HttpRequest

from annotation.access import acting_user
from annotation.models import Coder, LogEntry
from annotation.rounds.links import coding_link
from annotation.services.log import log
from foundation.errors import InputError


@transaction.atomic
def resume_link_issue(request: HttpRequest, coder: Coder) -> str:
    from annotation.coding.joining import resume_secret_issue

    if coder.round is None:
        raise InputError("This coder was imported, so they have no work here to resume.")
    log(coder.study, acting_user(request), LogEntry.Action.SHARED, f"A resume link for {coder.name}", coder=coder)
    return f"{coding_link(request, coder.round)}?resume={resume_secret_issue(coder)}"

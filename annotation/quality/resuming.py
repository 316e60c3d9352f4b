from typing import cast

from django.db import transaction
from django.http import HttpRequest

from annotation.coding.joining import resume_secret_issue
from annotation.models import Coder, LogEntry, Round
from annotation.rounds.links import coding_link
from annotation.services.log import log
from foundation.accounts.acting import acting_user


@transaction.atomic
def resume_link_issue(request: HttpRequest, coder: Coder) -> str:
    secret = resume_secret_issue(coder)  # refuses a coder who has no round
    log(coder.study, acting_user(request), LogEntry.Action.SHARED, f"A resume link for {coder.name}", coder=coder)
    return f"{coding_link(request, cast(Round, coder.round))}?resume={secret}"

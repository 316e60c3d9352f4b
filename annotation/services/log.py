from annotation.models import Coder, LogEntry, Study
from foundation.models import User


def log(
    study: Study,
    user: User | None,
    action: LogEntry.Action,
    detail: str,
    *,
    reason: str = "",
    coder: Coder | None = None,
) -> None:
    """Call it in the transaction that does the deed. Give `coder` where it is about one, so that erasure finds it."""
    study.log.create(user=user, action=action, detail=detail, reason=reason, coder=coder)

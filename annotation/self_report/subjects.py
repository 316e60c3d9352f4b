"""A round's subjects and their personal links."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction

from annotation.coding.seats import round_lock
from annotation.models import Invitation, LogEntry, Recording, Round, SelfReport, Subject
from annotation.services import traces
from annotation.services.log import log
from foundation.models import User
from foundation.words import counted


def has_self_reports(round_: Round) -> bool:
    return SelfReport.objects.filter(subject__round=round_).exists()


def subjects_enrol(round_: Round, recordings: Iterable[Recording]) -> None:
    """Make these the round's recordings. A new subject gets a link, and one who stays keeps theirs."""
    own = defaultdict(list)
    for recording in recordings:
        own[recording.subject].append(recording)
    leavers = round_.subjects.exclude(name__in=own)
    Invitation.objects.filter(subject__in=leavers).delete()
    leavers.delete()
    for name, theirs in own.items():
        subject, is_new = round_.subjects.get_or_create(name=name)
        subject.recordings.set(theirs)
        if is_new:
            _link_make(subject)


@transaction.atomic
def link_issue(subject: Subject, *, by: User) -> None:
    """It replaces any earlier link, and opens the same work."""
    _link_end(subject)
    _link_make(subject)
    log(subject.round.study, by, LogEntry.Action.SHARED, f"A subject's link to “{subject.round.name}”")


@transaction.atomic
def link_revoke(subject: Subject, *, by: User) -> None:
    """The link and its video addresses stop working at once. Self-reports stay."""
    _link_end(subject)
    log(subject.round.study, by, LogEntry.Action.REVOKED, f"A subject's link to “{subject.round.name}”")


@transaction.atomic
def subject_erase(subject: Subject, *, by: User | None = None) -> None:
    """Remove their self-reports, consent and link for good. Without `by`, they withdrew."""
    round_ = subject.round
    _link_end(subject)
    recordings, answers = list(subject.recordings.all()), subject.self_reports.count()
    if not Subject.objects.filter(pk=subject.pk).delete()[0]:
        return
    # A browser files its unsent answers under the old id, so a later link cannot bring them back.
    round_.subjects.create(name=subject.name, erased=True).recordings.set(recordings)
    action = LogEntry.Action.ERASED if by else LogEntry.Action.WITHDREW
    log(round_.study, by, action, f"A subject of “{round_.name}”, with {counted(answers, 'self-report')}")
    traces.remains_schedule([])


def _link_make(subject: Subject) -> None:
    subject.invitation, subject.erased = subject.round.invitations.create(name=subject.name), False
    subject.save(update_fields=["invitation", "erased"])


def _link_end(subject: Subject) -> None:
    round_lock(subject.round_id)
    Invitation.objects.filter(subject=subject).delete()

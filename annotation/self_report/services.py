"""Making and changing a round of self-annotation. It opens, closes, is copied and is deleted as any round is."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotation.models import Recording, Round, Study
from annotation.self_report.protocol import SelfProtocol
from annotation.self_report.subjects import has_self_reports, subjects_enrol
from annotation.services.rounds import checked_name, round_lock, round_update
from annotation.services.studies import study_hold
from foundation.errors import InputError


def self_rounds(study: Study) -> QuerySet[Round]:
    return study.rounds.filter(kind=Round.Kind.SELF_ANNOTATION)


def ratable_recordings(study: Study) -> QuerySet[Recording]:
    return study.recordings.exclude(video="").exclude(subject="").order_by("subject", "name")


def settings_of(round_: Round) -> dict[str, Any]:
    """The arguments of `self_round_update`, as they stand."""
    recordings = Recording.objects.filter(raters__round=round_).order_by("pk").values_list("pk", flat=True)
    return {"name": round_.name, "recordings": list(recordings), **round_.protocol}


@transaction.atomic
def self_round_create(study: Study, *, name: str, recordings: Sequence[int] | None = None, **settings: Any) -> Round:
    """A draft. `settings` are fields of `SelfProtocol`. Without `recordings`, it takes all that can be rated."""
    study_hold(study)
    round_ = Round(study=study, kind=Round.Kind.SELF_ANNOTATION, invitation_only=True)
    round_.name = checked_name(round_, name)
    round_.protocol = _checked_protocol(study, {"emotions": study.labels} | settings)
    round_.save()
    subjects_enrol(round_, _checked_recordings(study, recordings))
    return round_


@transaction.atomic
def self_round_update(
    round_: Round, *, name: str | None = None, recordings: Sequence[int] | None = None, **settings: Any
) -> None:
    """Change what is given. Once there are self-reports, only the name can change."""
    study = round_.study
    study_hold(study)
    round_lock(round_)
    round_update(round_, name=name)
    protocol = _checked_protocol(study, round_.protocol | settings)
    if has_self_reports(round_):
        if protocol != round_.protocol or (recordings and set(recordings) != set(settings_of(round_)["recordings"])):
            raise InputError("This round has self-reports, so its settings are fixed. Copy it to change them.")
        return
    round_.protocol = protocol
    round_.save(update_fields=["protocol"])
    round_.subjects.exclude(consent_text=protocol["consent"]).update(consent_text="", consented_at=None)
    if recordings is not None:
        subjects_enrol(round_, _checked_recordings(study, recordings))


def _checked_protocol(study: Study, settings: dict[str, Any]) -> dict[str, Any]:
    texts: dict[str, Any] = {
        name: value.replace("\r\n", "\n") for name, value in settings.items() if isinstance(value, str)
    }
    protocol = SelfProtocol(**settings | texts)
    protocol.check(study.labels)
    return protocol.to_json()


def _checked_recordings(study: Study, ids: Sequence[int] | None) -> list[Recording]:
    ratable = {recording.pk: recording for recording in ratable_recordings(study)}
    chosen = list(ratable if ids is None else ids)
    for pk in chosen:
        if pk not in ratable:
            raise InputError(f"Recording {pk} is not in this study, has no video yet, or names no subject.")
    if not chosen:
        raise InputError("Choose at least one recording. It needs a video and a subject.")
    return [ratable[pk] for pk in chosen]

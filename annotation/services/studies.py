from collections.abc import Iterable
from dataclasses import asdict

from django.db import transaction
from django.db.models import F

from annotation.models import Judgement, Role, Study
from annotation.presets import DEFAULT_PRESET, PRESETS
from annotation.scheme import Scale, Scheme
from foundation.errors import InputError
from foundation.models import User


def scheme_of(study: Study) -> Scheme:
    return Scheme(study.labels, study.escape, [Scale(**scale) for scale in study.scales])


@transaction.atomic
def study_create(
    owner: User,
    *,
    name: str,
    description: str = "",
    preset: str = DEFAULT_PRESET,
    scheme: Scheme | None = None,
    simulated: bool = False,
) -> Study:
    study = Study(name=name, description=description, preset=preset, simulated=simulated)
    _set_scheme(study, scheme or PRESETS[preset].scheme)
    study.save()
    study.memberships.create(user=owner, role=Role.OWNER)
    return study


@transaction.atomic
def study_update(study: Study, *, name: str, description: str, scheme: Scheme) -> None:
    study_touch(study)
    before = scheme_of(study)
    _set_scheme(study, scheme)
    _check_nothing_orphaned(study, before)
    study.name, study.description = name, description
    study.save(update_fields=["name", "description", "labels", "escape", "scales"])


def study_touch(study: Study) -> None:
    """Mark the study's reports as out of date, and hold its row until the transaction ends.

    Call it first in every write that changes a report's inputs, except a coder's answer: `Coder.answered` counts those.
    """
    Study.objects.filter(pk=study.pk).update(revision=F("revision") + 1)
    study.refresh_from_db()


def study_hold(study: Study) -> None:
    """Hold the study's row until the transaction ends, without putting its reports out of date."""
    study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))


def column_order_extend(study: Study, table: str, columns: Iterable[str]) -> None:
    """Call it while the study is held. Rows cannot keep the order: they skip empty cells, and PostgreSQL sorts keys."""
    study.column_order[table] = list(dict.fromkeys([*study.column_order.get(table, []), *columns]))
    study.save(update_fields=["column_order"])


def _set_scheme(study: Study, scheme: Scheme) -> None:
    scheme.check()
    study.labels, study.escape = list(scheme.labels), scheme.escape
    study.scales = [asdict(scale) for scale in scheme.scales]


def _check_nothing_orphaned(study: Study, before: Scheme) -> None:
    """Stored answers, and those that a round can still give, must keep their meaning."""
    judgements = Judgement.objects.filter(round__study=study)
    protocols = list(study.rounds.values_list("protocol", flat=True))
    offered = {label["name"] for protocol in protocols for label in protocol.get("labels", ())}
    offered |= {emotion for protocol in protocols for emotion in protocol.get("emotions", ())}
    asked = {scale["name"] for protocol in protocols for scale in protocol.get("scales", ())}
    for label in {*before.labels, before.escape} - {*study.all_labels, ""}:
        chosen = judgements.filter(label=label) | judgements.filter(secondary_label=label)
        if label in offered or chosen.exists() or study.clips.filter(emotion=label).exists():
            raise InputError(f"The label “{label}” must stay: clips, rounds or judgements use it.")
    ranges = {scale["name"]: (scale["low"], scale["high"]) for scale in study.scales}
    for scale in before.scales:
        changed = ranges.get(scale.name) != (scale.low, scale.high)
        if changed and (scale.name in asked or judgements.filter(ratings__has_key=scale.name).exists()):
            raise InputError(
                f"The scale “{scale.name}” must stay as {scale.low} to {scale.high}: rounds or judgements use it."
            )

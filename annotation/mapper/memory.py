"""Confirmed mappings, found again by the header's columns."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Q

from annotation.models import ColumnMapping, Study
from foundation.models import User
from foundation.tables import column_key


def mapping_remember(
    study: Study, user: User | None, kind: str, columns: Iterable[str], choices: Mapping[str, Any]
) -> None:
    ColumnMapping.objects.update_or_create(
        study=study, kind=kind, header=_digest(columns), defaults={"user": user, "choices": dict(choices)}
    )


def mapping_recall(study: Study, user: User | None, kind: str, columns: Iterable[str]) -> ColumnMapping | None:
    """This study's, else the newest that `user` confirmed in another of their studies, whose labels may differ."""
    alike = ColumnMapping.objects.filter(kind=kind, header=_digest(columns)).order_by("-confirmed_at")
    own = alike.filter(study=study).first()
    return own or (alike.filter(Q(user=user) & Q(study__memberships__user=user)).first() if user else None)


def _digest(columns: Iterable[str]) -> str:
    """Order, letter case and punctuation make no difference."""
    return hashlib.sha256(json.dumps(sorted(map(column_key, columns))).encode()).hexdigest()

"""Keeping in memory what takes a whole table to work out, for as long as it must hold."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar

from annotation.models import Study

Result = TypeVar("Result")


def until_changed(kept: int = 64) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """For a function of a study and hashable arguments, whose result changes only with `study_touch` or with those.

    Callers share the result, so they must not change it. Do not call it in a transaction that changes the study.
    """

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        @lru_cache(kept)
        def remembered(study: Study, version: Any, *arguments: Hashable) -> Result:
            return function(study, *arguments)

        @wraps(function)
        def current(study: Study, *arguments: Hashable) -> Result:
            return remembered(study, (study.created_at, study.revision), *arguments)

        return current

    return decorate

"""Code facial expressions in the browser, and benchmark automatic classifiers against people.

report = affectbench.evaluate(clips="clips.csv", judgements="judgements.csv", outputs="exports/")
report.tables["leaderboard"]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from affectbench.python_api import InputError, Report, evaluate, html_report

__all__ = ["InputError", "Report", "evaluate", "html_report"]


def __getattr__(name: str) -> Any:
    # Every command imports this package, and most need neither pandas nor scipy.
    if name in __all__:
        return getattr(import_module("affectbench.python_api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]

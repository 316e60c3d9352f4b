"""Tables in, report out, with no Django. `evaluate` serves the web report, the API, the command and Python."""

from evaluation.stats.engine import evaluate
from evaluation.stats.inputs import Inputs, Settings
from evaluation.stats.report import Report

__all__ = ["Inputs", "Report", "Settings", "evaluate"]

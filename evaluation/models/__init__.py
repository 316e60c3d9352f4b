from evaluation.models.reports import Report
from evaluation.models.runs import Classifier, OutputUpload, Run, Score

__all__ = ["Classifier", "OutputUpload", "Report", "Run", "Score"]

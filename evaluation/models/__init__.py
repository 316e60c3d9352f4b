from evaluation.models.comparisons import ChangedAnswer, Comparison
from evaluation.models.documents import Document, Share
from evaluation.models.reports import Report
from evaluation.models.runs import Classifier, OutputUpload, Run, Score
from evaluation.models.words import WordDecision, WordList

__all__ = [
    "ChangedAnswer",
    "Classifier",
    "Comparison",
    "Document",
    "OutputUpload",
    "Report",
    "Run",
    "Score",
    "Share",
    "WordDecision",
    "WordList",
]

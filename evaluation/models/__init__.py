from evaluation.models.documents import Document, Share
from evaluation.models.reports import Report
from evaluation.models.runs import Classifier, OutputUpload, Run, Score
from evaluation.models.words import WordDecision, WordList

__all__ = ["Classifier", "Document", "OutputUpload", "Report", "Run", "Score", "Share", "WordDecision", "WordList"]

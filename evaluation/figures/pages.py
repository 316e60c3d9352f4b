"""The result pages. Each is a function from results to tiles and figures; its slug is its address and URL name."""

from collections.abc import Callable
from dataclasses import dataclass

from evaluation.figures import agreement, clip_lists, confusions, data_sheet, gaps, labels, leaderboard, ratings, roc
from evaluation.figures.parts import Content
from evaluation.figures.results import Results


@dataclass(frozen=True)
class Page:
    slug: str
    title: str
    question: str
    build: Callable[[Results], Content]

    def content(self, results: Results) -> Content:
        return self.build(results) if results.report.counts["clips"] else Content(gaps=[gaps.NO_CLIPS])


LABELS = Page("labels", "Labels", "What the coders, taken together, saw in each clip.", labels.content)
CLIP_LISTS = Page("clip-lists", "Clip lists", "The clips behind the figures.", clip_lists.content)
PAGES = (
    Page("leaderboard", "Leaderboard", "How often classifiers and people name the right label.", leaderboard.content),
    Page("roc", "ROC", "Whether a source is more confident when it is right.", roc.content),
    Page("confusions", "Confusions", "Which labels each source mistakes for which.", confusions.content),
    Page("agreement", "Agreement", "How far coders agree with each other, and classifiers too.", agreement.content),
    LABELS,
    Page("ratings", "Ratings", "How coders rated the clips, and how long they took.", ratings.content),
    CLIP_LISTS,
    Page("data-sheet", "Data sheet", "What the corpus holds, and who judged it.", data_sheet.content),
)

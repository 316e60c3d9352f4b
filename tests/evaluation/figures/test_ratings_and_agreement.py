import pandas as pd
import pytest
from django.urls import reverse

from annotation.models import Upload
from evaluation.figures import agreement, panel_size, ratings
from evaluation.figures.results import Results
from evaluation.reports.stored import stored_report_open
from tests.small_study import add_clips, add_judgements, finished_report, import_table


@pytest.mark.parametrize(
    ("accuracies", "needed", "words"),
    [
        ([0.7, 0.79, 0.8], 2, "within 2 points"),
        ([0.6, 0.7, 0.8], 3, "still rising"),
        ([1, 1, 1], 1, "no larger panel"),
        ([0.7, 0.7], 3, "two cannot"),
    ],
)
def test_the_advice_on_the_number_of_coders(accuracies, needed, words):
    size, sentence = panel_size.advice(pd.DataFrame({"size": range(1, len(accuracies) + 1), "accuracy": accuracies}))
    assert size == needed
    assert words in sentence


def test_splits_show_one_at_a_time_and_small_groups_and_pairs_are_private(study, web):
    add_clips(study, "clip,emotion\n" + "".join(f"c{clip},fear\n" for clip in range(20)))
    rows = [f"c{c},p{p},{'fear' if (c + p) % 3 else 'anger'},{1 + c * p % 7}\n" for c in range(20) for p in range(6)]
    add_judgements(study, "clip,coder,label,confidence\n" + "".join(rows))
    coders = [f"p{p},{'ab'[p % 2]},{'left' if p else 'right'}\n" for p in range(6)]
    import_table(study, Upload.Kind.CODERS, "coder,group,hand\n" + "".join(coders))
    with stored_report_open(finished_report(study).file) as stored:
        figures = [figure for page in (agreement, ratings) for figure in page.content(Results(stored)).figures]
    private = [figure.title for figure in figures if figure.private]
    assert private == ["Coder against coder", "Confidence by label, split by hand"]

    page = web.get(reverse("ratings", args=[study.pk]), {"split": "group"}).text
    assert ("split by group" in page, "split by hand" in page, "By hand" in page) == (True, False, True)

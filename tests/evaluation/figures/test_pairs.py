import pytest

from evaluation.figures import leaderboard, roc
from evaluation.figures.results import Results
from evaluation.reports.stored import stored_report_open
from tests.small_study import ALL_RIGHT, add_outputs, fill, finished_report


@pytest.fixture
def results(study):
    fill(study)
    add_outputs(study, ALL_RIGHT, name="Beta.csv")
    with stored_report_open(finished_report(study).file) as stored:
        yield Results(stored)


def test_the_matrix_puts_the_better_source_first_with_the_sign_that_fits(results):
    figures = {figure.slug: figure for figure in leaderboard.content(results).figures}
    rows = {(first.text, second.text): rest for first, second, *rest in figures["accuracy-pairs"].table.rows}
    difference, d, _, clips = rows["Beta", "Alpha"]
    assert (difference.text, difference.value, d.text, clips.text) == ("50.0", 0.5, "1.73", "4")
    assert [cell.detail for row in figures["accuracy"].table.rows if (cell := row[1]).text] == ["1 to 2"] * 2


def test_the_two_kinds_of_roc_are_named_apart(results):
    titles = [figure.title for figure in roc.content(results).figures]
    assert {"Confidence ROC", "One-against-rest ROC: Panel"} <= set(titles)

import io
import re

import pandas as pd
import pytest

import affectbench
from evaluation.figures.results import Results
from evaluation.publishing import document
from evaluation.publishing.methods import methods_paragraph
from evaluation.reports.stored import stored_in_memory
from tests.small_study import CLIPS, FRAMES, HALF_RIGHT, JUDGEMENTS

HOSTILE = '<script>x</script>"'
TABLES = {
    "clips": pd.read_csv(io.StringIO(CLIPS)),
    "judgements": pd.read_csv(io.StringIO(JUDGEMENTS)),
    "outputs": pd.read_csv(io.StringIO(HALF_RIGHT)).assign(classifier=HOSTILE),
}


def test_it_opens_offline_with_users_text_as_text(browser, tmp_path):
    html = affectbench.html_report(affectbench.evaluate(**TABLES), title=HOSTILE)
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:url\(|href=")#([^)"]+)', html)) <= set(ids)
    (tmp_path / "report.html").write_text(html, "utf-8")
    with browser.new_context(offline=True) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        assert len(requests) == 1
        assert page.locator("h1").inner_text() == HOSTILE
        assert page.locator("script, a:not([href^='#'])").count() == 0
        assert page.locator("#leaderboard-2 .drawing svg").first.is_visible()


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({}, ["4 clips (2 posed and 2 spontaneous)", "10 judgements from 3 coders", "leave-one-clip-out"], ["1.96"]),
        ({"method": "published", "seed": 7}, ["1.96", "2,000 replicates", "seed was 7"], ["Wilson"]),
        ({"reference": "majority", "quorum": 2}, ["at least 2 votes", "left out in turn"], ["intended", "the panel"]),
        ({"reference": "dawid-skene"}, ["Dawid and Skene"], ["per frame"]),
        ({"outputs": pd.read_csv(io.StringIO(FRAMES)), "pooling": "peak"}, ["highest score"], ["odds"]),
        ({"where": {"condition": "posed"}}, ["2 clips", "condition is posed"], ["spontaneous"]),
        ({"judgements": None}, ["1 classifier."], ["coder", "kappa"]),
        ({"clips": None, "outputs": None}, ["Fleiss' kappa"], ["evaluated", "AUC"]),
    ],
)
def test_the_methods_follow_the_settings_and_the_data(options, said, unsaid):
    paragraph = methods_paragraph(Results(stored_in_memory(affectbench.evaluate(**TABLES | options))))
    assert [words for words in said if words not in paragraph] == []
    assert [words for words in unsaid if words in paragraph] == []


@pytest.mark.parametrize(("most", "has_pages"), [(500, True), (30, False)])
def test_too_many_conditions_get_no_pages_of_their_own(monkeypatch, most, has_pages):
    monkeypatch.setattr(document, "MOST_FIGURES", most)
    monkeypatch.setattr(document, "draw", lambda specs, kind: [])
    html = affectbench.html_report(affectbench.evaluate(**TABLES))
    assert 'id="leaderboard-0"' in html
    assert ('id="leaderboard-1"' in html) == has_pages != ("2 conditions are too many" in html)


def test_the_methods_say_where_clips_replace_subjects_and_how_ratings_are_compared():
    clips = pd.DataFrame({"clip": list("abcdef"), "emotion": "fear", "condition": ["x", "y"] * 3})
    judgements = clips[["clip"]].merge(pd.DataFrame({"coder": list("pqr")}), how="cross")
    judgements = judgements.assign(label=["fear", "anger"] * 9, genuineness=[1, 2, 4, 7, 3, 5] * 3)
    for method, test in (("default", "with Holm's correction; pooled t"), ("published", "the pooled t test")):
        report = affectbench.evaluate(clips=clips.assign(subject=list("stuvwz")), judgements=judgements, method=method)
        paragraph = methods_paragraph(Results(stored_in_memory(report)))
        assert "leave-one-clip-out where a figure rests on fewer than 5 subjects" in paragraph
        assert test in paragraph

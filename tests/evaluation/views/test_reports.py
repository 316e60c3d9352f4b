import io
import re

import pandas as pd
import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from annotation.models import Study
from evaluation.figures.pages import PAGES
from evaluation.services import reports
from foundation.errors import InputError
from foundation.jobs import run_pending
from foundation.models import Job
from tests.small_study import ALL_RIGHT, HALF_RIGHT, add_clips, add_judgements, add_outputs, fill, finished_report

NAMES_ONLY = "clip\na\nb\nc\nd\n"
ONE_CODER = "clip,coder,label\na,p,anger\nb,p,anger\n"


def text_of(response):
    assert response.status_code == 200
    page = re.sub(r"<script.*?</script>", "", response.text, flags=re.DOTALL)
    return " ".join(re.sub(r"<[^>]+>", " ", page).replace("&#x27;", "'").split())


def answer(study):
    study.coders.update(answered=F("answered") + 1)


def waiting_jobs():
    return Job.objects.filter(state__in=Job.UNFINISHED).count()


@pytest.mark.parametrize(
    ("clips", "judgements", "outputs", "expected"),
    [
        (None, None, None, dict.fromkeys(["leaderboard", "roc", "agreement", "labels"], "No clips yet")),
        (NAMES_ONLY, None, None, {"leaderboard": "No judgements yet", "roc": "No classifiers yet"}),
        (NAMES_ONLY, None, HALF_RIGHT, {"leaderboard": "Nothing to score against", "agreement": "One classifier"}),
        (NAMES_ONLY, ONE_CODER, None, {"agreement": "No clip here has two or more", "labels": "no confidence"}),
        (NAMES_ONLY, ONE_CODER, HALF_RIGHT, {"labels": "not judged"}),
        ("clip,emotion\na,anger\nb,fear\n", None, ALL_RIGHT, {"roc": "gave no confidence", "leaderboard": "100.00%"}),
        ("clip,emotion,condition\na,anger,all\nb,,x\n", ONE_CODER, None, {"leaderboard": "No classifiers yet"}),
    ],
)
def test_empty_and_one_sided_studies_explain(web, study, clips, judgements, outputs, expected):
    for add, text in ((add_clips, clips), (add_judgements, judgements), (add_outputs, outputs)):
        if text:
            add(study, text)
    finished_report(study)
    for page in PAGES:
        text = text_of(web.get(f"/studies/{study.pk}/{page.slug}/"))
        assert expected.get(page.slug, page.title) in text
        assert not re.search(r"\b(nan|None)\b", text)
        assert "nan" not in text_of(web.get(f"/studies/{study.pk}/{page.slug}/?condition=x")).split()


def test_a_condition_has_its_own_figures(web, study):
    fill(study)
    finished_report(study)
    for condition, figure in (("posed", "100.00%"), ("spontaneous", "0.00%"), ("gone", "50.00%")):
        text = text_of(web.get(f"/studies/{study.pk}/leaderboard/?condition={condition}"))
        assert f"Best classifier {figure} Alpha" in text
    assert "no condition “gone”" in text


def test_labels_show_both_rules_and_ties(web, study):
    fill(study)
    finished_report(study)
    address = f"/studies/{study.pk}/labels/"
    assert "b posed fear anger 66.67% fear 64.29%" in text_of(web.get(f"{address}?show=differing"))
    ties = text_of(web.get(f"{address}?show=ties"))
    assert "c spontaneous happiness tie 50.00% happiness 69.23%" in ties
    assert "b posed" not in ties


def test_polling_refreshes_once_and_then_stops_while_coders_answer(web, study):
    fill(study)
    address, shown = f"/studies/{study.pk}/leaderboard/", {"Report-Shown": str(finished_report(study).pk)}
    assert text_of(web.get(address, headers=shown)) == ""
    answer(study)
    assert "out of date" in text_of(web.get(address, headers=shown))
    assert waiting_jobs() == 1
    run_pending()
    answer(study)
    arrived = web.get(address, headers=shown | {"Report-Awaited": "true"})
    assert arrived["HX-Retarget"] == "#results"
    assert "Coders have kept answering" in text_of(arrived)
    assert f'hx-get="{address}' not in arrived.text
    assert waiting_jobs() == 0


def test_weighting_without_confidence_names_the_cause(web, study):
    add_clips(study)
    add_judgements(study, ONE_CODER)
    address = f"/studies/{study.pk}/leaderboard/?reference=weighted"
    web.get(address)
    run_pending()
    page = text_of(web.get(address))
    assert "carry no confidence rating" in page
    assert "Add intended labels" not in page


def test_a_failed_report_is_shown_and_tried_again_only_when_asked(web, study, monkeypatch):
    def refuse(*_):
        raise InputError("No room.")

    fill(study)
    address = f"/studies/{study.pk}/roc/"
    with monkeypatch.context() as patch:
        patch.setattr(reports, "evaluate", refuse)
        web.get(address)
        run_pending()
    assert "No room. Try again" in text_of(web.get(address))
    assert waiting_jobs() == 0
    web.post(address)
    run_pending()
    assert "Area under the curve" in text_of(web.get(address))


def test_a_download_waits_for_current_labels_and_marks_those_overtaken(web, study):
    fill(study)
    finished_report(study)
    add_judgements(study, "clip,coder,label\nc,r,fear\n")
    waiting = web.get(f"/studies/{study.pk}/labels.csv")
    assert waiting.status_code == 202
    run_pending()
    address = waiting["Refresh"].partition("url=")[2]
    download = web.get(address)
    table = pd.read_csv(io.BytesIO(download.getvalue()))
    assert list(table["majority"]) == ["anger", "anger", "fear", "sadness"]
    assert "pilot-labels.csv" in download["Content-Disposition"]
    answer(study)
    assert "as-of" in web.get(address)["Content-Disposition"]


def test_a_simulated_study_is_marked_on_pages_and_downloads(web, study):
    fill(study)
    Study.objects.update(simulated=True)
    finished_report(study)
    assert all("Simulated study" in text_of(web.get(f"/studies/{study.pk}/{page.slug}/")) for page in PAGES)
    download = web.get(f"/studies/{study.pk}/labels.csv?condition=posed")
    assert "simulated-pilot-labels-posed.csv" in download["Content-Disposition"]
    assert list(pd.read_csv(io.BytesIO(download.getvalue()))["simulated"]) == [True, True]


@pytest.mark.parametrize("address", ["leaderboard/?pooling=best", "labels.csv?seed=-1", "labels.csv?condition=gone"])
def test_a_bad_option_is_named(web, study, address):
    finished_report(study)
    response = web.get(f"/studies/{study.pk}/{address}")
    assert response.status_code == 400
    assert re.search(r"\?(\w+)", address)[1] in response.context["error"].problems[0].message


def test_query_counts_do_not_grow_with_the_study(web, study):
    def counts():
        finished_report(study)
        for slug in [*(page.slug for page in PAGES), "classifiers"]:
            web.get(f"/studies/{study.pk}/{slug}/")
            run_pending()
            with CaptureQueriesContext(connection) as queries:
                web.get(f"/studies/{study.pk}/{slug}/")
            yield len(queries)

    fill(study)
    before = list(counts())
    add_clips(study, "clip,emotion\n" + "".join(f"n{n},fear\n" for n in range(80)))
    add_outputs(study, "classifier,clip,label\n" + "".join(f"C{n},n{n},fear\n" for n in range(5)))
    assert list(counts()) == before


def test_the_chart_library_is_compressed_and_cached(web, study):
    address = re.search(r"/charts/[^\"]+", web.get(f"/studies/{study.pk}/roc/").text)[0]
    packed = web.get(address, headers={"Accept-Encoding": "gzip"})
    assert packed["Content-Encoding"] == "gzip"
    assert "immutable" in packed["Cache-Control"]
    assert len(packed.content) * 2 < len(web.get(address).content)

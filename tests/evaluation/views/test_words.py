import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotation.models import Judgement
from annotation.services.coders import coder_erase
from evaluation.services.words import answers_decide
from foundation.jobs import run_pending
from tests.small_study import accuracy, add_clips, add_judgements

TYPED = """clip,coder,label,other_text
a,p,other,Furious\na,q,other,seething\nb,p,other,not calm\nb,q,fear,\nc,p,other,amused\nc,q,other,Seething.
d,p,sadness,\nd,q,other,like my <b>aunt</b>\nb,r,other,not calm
"""


@pytest.fixture
def typed(study):
    add_clips(study)
    add_judgements(study, TYPED)
    return study


def test_a_decision_changes_the_report_but_no_judgement(api, typed):
    address, stored = f"/api/studies/{typed.pk}/other-answers/", list(Judgement.objects.values())
    waiting = [(row["text"], row["judgements"], row["status"]) for row in api.get(address).json()["results"]]
    assert waiting[:2] == [("not calm", 2, "negated"), ("seething", 2, "unknown")]
    assert accuracy(typed, "average coder", other_answers="raw") < accuracy(typed, "average coder") < 0.5
    assert api.post(address, {"decisions": {"SEETHING": "anger", "not calm": "fear"}}, format="json").status_code == 204
    assert accuracy(typed, "average coder") > 0.5
    assert api.get(address).json()["count"] == 1
    assert list(Judgement.objects.values()) == stored
    for decisions in ({"seething": "wrath"}, {"never given": "anger"}):
        assert api.post(address, {"decisions": decisions}, format="json").status_code == 400


def test_erasing_a_coder_forgets_the_texts_that_only_they_gave(typed):
    answers_decide(typed, {"furious": "anger", "not calm": "other"})
    coder_erase(typed.coders.get(name="p"))
    assert [decision.text for decision in typed.word_decisions.all()] == ["not calm"]


def test_a_list_is_uploaded_mapped_downloaded_and_reset(api, typed):
    address = f"/api/studies/{typed.pk}/words/"
    categories = api.post(address, {"files": SimpleUploadedFile("l.csv", b"Joy,amus*,glad\nWrath,seeth*\n")}).json()
    assert [category["label"] for category in categories["categories"]] == ["happiness", ""]
    categories["categories"][1]["label"] = "anger"
    assert api.put(address, categories, format="json").status_code == 200
    assert b"seeth*,anger,word" in api.get(f"/api/studies/{typed.pk}/words.csv").getvalue()
    api.delete(address)
    assert api.get(address).json()["shipped"]


def test_a_refused_list_keeps_what_was_typed(web, typed):
    page = web.post(f"/studies/{typed.pk}/words/list/", {"name": "anger", "label": "anger", "words": "livid, *ful"})
    assert page.status_code == 400
    assert "livid, *ful" in page.text


def test_the_agreement_page_shows_before_and_after(web, typed):
    web.get(f"/studies/{typed.pk}/agreement/")
    run_pending()
    assert "Agreement before and after mapping" in web.get(f"/studies/{typed.pk}/agreement/").text


def test_reviewing_and_editing_in_a_browser(researcher, typed, worker):
    researcher.goto(f"/studies/{typed.pk}/words/")
    researcher.get_by_label("like my <b>aunt</b>").select_option("sadness")
    researcher.get_by_role("button", name="Save decisions").click()
    expect(researcher.get_by_role("link", name="Decided 1")).to_be_visible()
    expect(researcher.locator("#mapping [data-chart=drawn]")).to_be_visible(timeout=30_000)
    researcher.get_by_role("link", name="Word list").click()
    researcher.get_by_label("Words for anger").fill("seeth*, furious")
    researcher.get_by_role("button", name="Save").click()
    researcher.get_by_role("link", name="Review answers").click()
    expect(researcher.get_by_role("link", name="Waiting 1")).to_be_visible()

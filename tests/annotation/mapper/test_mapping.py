import json

import pytest
from playwright.sync_api import expect

from annotation.models import ColumnMapping, Membership, Role, Upload
from annotation.selectors import clip_table, judgement_table
from annotation.services.coders import coder_erase
from annotation.services.studies import study_create
from evaluation.reports.stored import stored_report_open
from foundation.jobs import run_pending
from tests.small_study import finished_report
from tests.uploading import upload

ODD = "Film,Wer,Taste\na,p,1\nb,p,2\n"
CHOICES = {"mapping": {"clip": "Film", "coder": "Wer", "label": "Taste"}, "spellings": {"1": "anger", "2": "fear"}}
SLOW = {"timeout": 30_000}


def judged(study):
    return sorted(judgement_table(study)[["clip", "coder", "label"]].to_numpy().tolist())


def answer(api, study, job, choices):
    assert api.post(f"/api/studies/{study.pk}/jobs/{job['id']}/columns/", choices, format="json").status_code == 202
    run_pending()


@pytest.fixture
def mapped(api, study):
    (job,) = upload(api, study, "judgements", {"odd.csv": ODD})
    assert api.get(f"/api/studies/{study.pk}/jobs/{job['id']}/columns/").json()["words"]["Taste"] == ["1", "2"]
    answer(api, study, job, CHOICES)
    return study


def test_a_mapping_serves_the_studys_next_file(api, mapped):
    (job,) = upload(api, mapped, "judgements", {"next.csv": "WER;film;taste\nq;a;2"})
    assert "as you chose" in job["outcome"]
    assert judged(mapped) == [["a", "p", "anger"], ["a", "q", "fear"], ["b", "p", "fear"]]


def test_in_another_study_the_columns_carry_over_but_codes_are_asked_again(api, owner, mapped):
    other = study_create(owner, name="Other")
    (job,) = upload(api, other, "judgements", {"odd.csv": ODD})
    assert "“1” is not one of the labels" in job["outcome"]


def test_a_stranger_gets_nothing_of_it(api, outsider, mapped):
    theirs = study_create(outsider, name="Theirs")
    api.force_authenticate(outsider)
    (job,) = upload(api, theirs, "judgements", {"odd.csv": ODD})
    question = api.get(f"/api/studies/{theirs.pk}/jobs/{job['id']}/columns/").json()
    assert (question["mapping"]["coder"], question["spellings"]) == (None, {})


def test_a_viewer_cannot_see_a_waiting_table(api, client, outsider, study):
    (job,) = upload(api, study, "judgements", {"odd.csv": ODD})
    Membership.objects.create(study=study, user=outsider, role=Role.VIEWER)
    client.force_login(outsider)
    assert client.get(f"/studies/{study.pk}/jobs/{job['id']}/columns/").status_code == 403


def test_erasure_takes_samples_and_mappings_that_name_the_coder(api, study):
    (job,) = upload(api, study, "judgements", {"wide.csv": "clip,AB,CD\na,fear,fear"})
    answer(api, study, job, {"wide": ["AB", "CD"]})
    upload(api, study, "clips", {"misplaced.csv": "Film,Wer\na,AB"})
    assert (Upload.objects.count(), ColumnMapping.objects.count()) == (1, 1)
    coder_erase(study.coders.get(name="AB"))
    assert (Upload.objects.count(), ColumnMapping.objects.count()) == (0, 0)


def test_judgements_fill_only_the_gaps_of_the_clip_table(api, study):
    upload(api, study, "clips", {"c.csv": "clip,emotion\na,anger\nb,"})
    text = "clip,coder,label,goal\na,p,fear,fear\nb,p,fear,Scared"
    (job,) = upload(api, study, "judgements", {"j.csv": text}, mapping=json.dumps({"intended": "goal"}))
    assert clip_table(study)["emotion"].tolist() == ["anger", "fear"]
    assert "own emotion was kept for “a”" in job["outcome"]


def test_a_clip_table_goes_through_the_mapper_too(api, web, study):
    (job,) = upload(api, study, "clips", {"c.csv": "Film,Ziel\na,Happy"})
    choices = {"role-clip": "Film", "role-emotion": "Ziel", "confirm": "1"}
    assert web.post(f"/studies/{study.pk}/jobs/{job['id']}/columns/", choices).status_code == 302
    run_pending()
    assert clip_table(study)[["clip", "emotion"]].to_numpy().tolist() == [["a", "happiness"]]


def send(page, study, file, ask=False):
    page.goto(f"/studies/{study.pk}/judgements/")
    page.locator("#judgement-upload [name=ask]").set_checked(ask)
    page.locator("#judgement-upload [type=file]").set_input_files(file)
    expect(page.get_by_role("heading", name="Which column is what?")).to_be_visible(**SLOW)


def choose(page, field, option):
    with page.expect_response("**/columns/"):
        page.get_by_label(field, exact=True).select_option(label=option)
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)


def confirm(page, outcome):
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text(outcome)).to_be_visible(**SLOW)


def test_a_psychopy_file_is_mapped_and_gives_the_published_figures(researcher, worker, study, shared_data):
    send(researcher, study, shared_data / "agreement" / "genuine_validation.csv")
    for field, column in (("Coder", "Pt.id"), ("Label", "EIJ.label"), ("Intended label", "File.emotion")):
        expect(researcher.get_by_label(field, exact=True)).to_have_value(column)
    choose(researcher, "Condition", "File.elicitation")
    expect(researcher.locator("#mapper-preview")).to_contain_text("paused")
    confirm(researcher, "imported 1,440 judgements of 48 clips by 30 coders")
    researcher.goto(f"/studies/{study.pk}/agreement/")
    expect(researcher.get_by_text("0.87").first).to_be_visible(**SLOW)
    study.refresh_from_db()
    with stored_report_open(finished_report(study).file) as stored:
        assert stored.summary.figure("fleiss_kappa", "coders")["value"] == pytest.approx(0.872460, abs=1e-6)
        assert stored.summary.figure("accuracy", "average coder")["value"] == pytest.approx(0.954167, abs=1e-6)


def test_a_wide_table_with_codes_and_a_repeat_is_settled_in_the_page(researcher, worker, study):
    text = b"clip,AB,CD\na,1,2\na,2,x"
    send(researcher, study, {"name": "wide.csv", "mimeType": "text/csv", "buffer": text}, ask=True)
    choose(researcher, "Layout", "A column for each coder")
    for word, label in (("1", "anger"), ("2", "fear"), ("x", "(no answer)")):
        choose(researcher, word, label)
    expect(researcher.locator("#mapper-preview tbody tr").first).to_have_text("aABanger")
    confirm(researcher, "“AB” judges “a” twice")
    expect(researcher.get_by_role("heading", name="Which column is what?")).to_be_visible()
    choose(researcher, "A clip judged twice by a coder", "Keep the last")
    confirm(researcher, "imported 2 judgements")
    assert judged(study) == [["a", "AB", "fear"], ["a", "CD", "fear"]]

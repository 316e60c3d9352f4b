import pytest
from django.core.files.storage import default_storage

from annotation.models import Study
from tests.uploading import upload


def test_a_study_with_its_own_labels_and_scales(researcher):
    researcher.get_by_role("link", name="New study").click()
    researcher.get_by_label("Name", exact=True).fill("Pain")
    researcher.get_by_label("Crowd").check()
    researcher.locator("#id_labels", has_text="confused").fill("douleur\n\n 痛み \nother")
    researcher.get_by_label("Remove this scale").check()
    researcher.get_by_role("button", name="Add a scale").click()
    researcher.get_by_label("Column name").last.fill("Intensity")
    researcher.get_by_label("Question").last.fill("How strong?")
    researcher.get_by_role("button", name="Create study").click()
    researcher.get_by_text("From clips to a leaderboard").wait_for()
    study = Study.objects.get()
    assert (study.preset, study.labels, study.escape) == ("crowd", ["douleur", "痛み"], "other")
    assert [(scale["name"], scale["low"], scale["high"]) for scale in study.scales] == [("intensity", 1, 7)]


def test_the_api_fills_in_from_the_preset(api):
    made = api.post("/api/studies/", {"name": "A", "preset": "six-emotions", "escape": ""}, format="json").json()
    assert (made["labels"][0], made["escape"], len(made["scales"])) == ("anger", "", 1)
    changed = api.patch(f"/api/studies/{made['id']}/", {"labels": ["a", "b"]}, format="json").json()
    assert (changed["name"], changed["labels"], changed["scales"]) == ("A", ["a", "b"], made["scales"])


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        ({"labels": ["joy"]}, "between 2"),
        ({"labels": ["Joy", "joy"]}, "twice"),
        ({"labels": ["joy", "undetermined"]}, "missing answer"),
        ({"scales": [{"name": "label", "question": "?", "low": 1, "high": 2}]}, "already names a column"),
        ({"scales": [{"name": "pain", "question": "?", "low": 5, "high": 1}]}, "run upwards"),
    ],
)
def test_a_bad_scheme_is_refused_with_its_cause(api, scheme, cause):
    response = api.post("/api/studies/", {"name": "A", **scheme}, format="json")
    assert (response.status_code, Study.objects.count()) == (400, 0)
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("change", [{"labels": ["anger", "sadness"]}, {"scales": []}])
def test_what_judgements_use_stays_in_the_scheme(api, study, change):
    upload(api, study, "judgements", {"j.csv": "clip,coder,label,confidence\na,p,fear,3"})
    assert "must stay" in api.patch(f"/api/studies/{study.pk}/", change, format="json").json()["detail"]


def test_deleting_asks_for_the_name_and_removes_the_files(api, study, django_capture_on_commit_callbacks):
    upload(api, study, "judgements", {"refused.csv": "nothing useful"})
    file = study.uploads.get().file
    assert api.delete(f"/api/studies/{study.pk}/?name=Other").status_code == 400
    assert default_storage.exists(file)
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(f"/api/studies/{study.pk}/?name=Pilot").status_code == 204
    assert (Study.objects.count(), default_storage.exists(file)) == (0, False)

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Role
from annotation.services.studies import study_create, study_touch
from evaluation.urls import study_endpoints, study_pages
from foundation.jobs import run_pending
from tests.small_study import FRAMES, UNPROVED_SCALE, add_clips, add_outputs, fill, finished_report


@pytest.fixture
def root(study):
    return f"/api/studies/{study.pk}"


def test_outputs_go_from_upload_to_scores_and_away_again(api, study, root):
    add_clips(study)
    file = SimpleUploadedFile("x.csv", UNPROVED_SCALE.encode())
    sent = api.post(f"{root}/outputs/", {"files": file, "classifier": "Alpha"})
    assert sent.status_code == 202
    upload = f"{root}/outputs/{sent.json()['id']}/"
    run_pending()
    assert api.get(upload).json()["state"] == "needs_scale"
    assert api.patch(upload, {"scale": "feet"}).status_code == 400
    assert api.patch(upload, {"scale": "percent"}).status_code == 202
    run_pending()
    assert api.patch(upload, {"columns": ["clip"]}, format="json").status_code == 400
    shown = api.get(upload).json()
    assert (shown["state"], shown["runs"], shown["understood"][0]["clips_missing"]) == ("ready", [], 2)
    assert api.post(f"{upload}confirm/").status_code == 202
    run_pending()
    run = f"{root}/runs/{api.get(upload).json()['runs'][0]}/"
    assert api.get(run).json()["summary"]["scales"] == ["percent"]
    assert [found["name"] for found in api.get(f"{root}/classifiers/").json()["results"]] == ["Alpha"]
    scores = api.get(f"{run}scores/").json()["results"]
    assert {(score["clip_name"], score["label"]) for score in scores} == {("a", "anger"), ("b", "fear")}
    assert api.delete(upload).status_code == 400
    assert api.delete(run).status_code == 204
    assert api.get(f"{root}/runs/").json()["results"] == []


def test_frames_wait_while_the_run_is_matched_again(api, study, root):
    add_clips(study)
    run = add_outputs(study, FRAMES).runs.get()
    add_clips(study, "clip\ne\n")
    address = f"{root}/runs/{run.pk}/frames/{study.clips.get(name='b').pk}/"
    assert api.get(address).status_code == 409
    run_pending()
    assert api.get(address).json()["scores"] == [pytest.approx([0.1, 0.9, 0]), [None] * 3]


def test_a_report_is_current_or_says_that_it_is_not(api, study, root):
    fill(study)
    waiting = api.get(f"{root}/report/?condition=posed")
    assert waiting.status_code == 202
    run_pending()
    report = api.get(waiting["Location"]).json()
    figures = {(row["statistic"], row["source"]): row for row in report["figures"]}
    assert report["current"]
    assert figures["accuracy", "Alpha"]["value"] == 1
    assert figures["auc", "Alpha"]["value"] is None
    assert figures["auc", "Alpha"]["note"]
    for table in report["tables"]:
        assert api.get(f"{root}/report/tables/{table}/?condition=posed").status_code == 200
    assert api.get(f"{root}/report/tables/leaderboard/").json()["rows"]
    assert [row["weighted"] for row in api.get(f"{root}/labels/?show=differing").json()["rows"]] == ["fear"]
    assert api.get(f"{root}/labels.csv", headers={"Accept": "text/csv"})["Report-Current"] == "true"

    study_touch(study)
    for path in ("report/", "report/tables/roc/", "labels/"):
        assert api.get(f"{root}/{path}").status_code == 202
    assert api.get(waiting["Location"]).json()["current"] is False


def addresses(study, ids):
    for prefix, patterns in ((f"/studies/{study.pk}/", study_pages), (f"/api/studies/{study.pk}/", study_endpoints)):
        for pattern in patterns:
            route = str(pattern.pattern).replace("<slug:name>", "roc").replace("<slug:slug>.<slug:kind>", "answers.csv")
            yield prefix + route.replace("<int:", "{").replace(">", "}").format(**ids)


@pytest.fixture
def ids(study):
    add_clips(study)
    upload = add_outputs(study, FRAMES)
    other = add_outputs(study, FRAMES, label_map={"fear": None}).runs.get()
    return {
        "upload_id": upload.pk,
        "run_id": upload.runs.get().pk,
        "other_id": other.pk,
        "clip_id": study.clips.get(name="a").pk,
    }


def test_an_outsider_gets_nothing_here_nor_through_a_study_of_their_own(client, study, outsider, ids):
    report = finished_report(study)
    client.force_login(outsider)
    own = study_create(outsider, name="Own")
    borrowed = [address for address in addresses(own, ids) if address not in addresses(own, dict.fromkeys(ids, 0))]
    borrowed += [f"{prefix}/studies/{own.pk}/labels.csv?report={report.pk}" for prefix in ("", "/api")]
    for address in [*addresses(study, ids), *borrowed]:
        assert {client.get(address).status_code, client.post(address).status_code} <= {404, 405}, address


def test_a_viewer_reads_and_changes_nothing(client, study, outsider, ids, root):
    study.memberships.create(user=outsider, role=Role.VIEWER)
    client.force_login(outsider)
    for address in addresses(study, ids):
        assert client.get(address, follow=True).status_code in (200, 202, 405, 409, 503), address
        if "classifiers/" in address or "outputs/" in address or "runs/" in address:
            assert {client.post(address).status_code, client.delete(address).status_code} <= {403, 405}, address

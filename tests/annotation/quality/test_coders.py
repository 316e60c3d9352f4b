import csv
import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.models import Coder, Invitation, Role
from annotation.rounds.progress import progress_of
from foundation.jobs import run_pending
from tests.coder_client import CoderClient, event
from tests.small_study import accuracy, add_judgements, fill
from tests.uploading import body


def listed(api, study, **query):
    address = f"/api/studies/{study.pk}/coders/"
    api.get(address)
    run_pending()
    response = api.get(address, query)
    assert response["Quality-Current"] == "true"
    return {coder["name"]: coder for coder in response.json()["results"]}


def act(api, coder, action, **data):
    return api.post(f"/api/studies/{coder.study_id}/coders/{coder.pk}/{action}/", data, format="json")


def test_imported_coders_have_figures_and_sort_by_them(api, study):
    fill(study)
    coders = listed(api, study, sort="-agreement")
    assert [(name, coder["quality"]["agreement"]) for name, coder in coders.items()] == [
        ("r", 0.75),
        ("q", 0.625),
        ("p", 0.5),
    ]
    assert coders["p"]["quality"]["longest_run"] is None
    assert list(listed(api, study, round=study.rounds.get().pk, name="Q")) == ["q"]
    assert listed(api, study, show="flagged") == {}
    assert api.get(f"/api/studies/{study.pk}/coders/", {"sort": "participant_id"}).status_code == 400


def test_known_answers_are_scored_apart_from_judgements(api, study, open_round):
    known = [{"clip": "c0", "label": "fear"}, {"clip": "c1", "label": "anger"}]
    round_ = open_round(6, known_answers=known)
    CoderClient(round_).judge_all()
    (coder,) = listed(api, study).values()
    figures = [coder["quality"][name] for name in ("known_accuracy", "judged", "longest_run", "median_decision_ms")]
    assert figures == [0.5, 4, 4, 1200.5]
    assert progress_of(round_).judgements == 4


def test_reports_and_agreement_follow_exclusion_and_reinstating(api, study):
    fill(study)
    coder = study.coders.get(name="q")
    assert act(api, coder, "exclude", reason=" ").status_code == 400
    assert accuracy(study, "average coder") == 0.7
    for _ in range(2):
        assert act(api, coder, "exclude", reason="Asleep").json()["excluded_at"]
    assert accuracy(study, "average coder") == pytest.approx(5 / 6)
    assert listed(api, study, show="included")["r"]["quality"]["agreement"] == 0.5
    assert progress_of(study.rounds.get()).not_counted == 4
    act(api, coder, "reinstate", reason="Awake after all")
    assert accuracy(study, "average coder") == 0.7
    log = api.get(f"/api/studies/{study.pk}/log/").json()["results"]
    assert [[entry[key] for key in ("user", "action", "detail", "reason")] for entry in log if entry["reason"]] == [
        ["owner", "excluded", "q", "Asleep"],
        ["owner", "reinstated", "q", "Awake after all"],
    ]


def test_coverage_pace_and_finish(api, open_round):
    round_ = open_round(6, quota=3)
    first, second = CoderClient(round_), CoderClient(round_)
    first.judge_all()
    second.sync(event("answer", second.view()))
    round_.judgements.update(created_at=timezone.now() - timedelta(minutes=2))
    progress = progress_of(round_)
    assert [bar.clips for bar in progress.coverage] == [0, 5, 1, 0]
    assert progress.per_minute == pytest.approx(3, rel=0.05)
    assert (progress.expected_finish - timezone.now()).total_seconds() == pytest.approx(11 / 3 * 60, rel=0.05)
    act(api, first.row, "exclude", reason="Too fast")
    shown = api.get(f"/api/studies/{round_.study_id}/rounds/{round_.pk}/progress/").json()
    assert ([bar["clips"] for bar in shown["coverage"]], shown["not_counted"]) == ([5, 1, 0, 0], 6)


def test_participant_ids_are_in_the_payment_list_alone(api, web, study, open_round):
    round_ = open_round(2)
    paid, invited = CoderClient(round_), CoderClient(round_)
    paid.judge_all()
    joined = paid.row.finished_at - timedelta(seconds=90)
    Coder.objects.filter(pk=paid.row.pk).update(participant_id="SECRET-1", created_at=joined)
    Invitation.objects.create(round=round_, name="=SECRET-2", coder=invited.row)
    act(api, invited.row, "exclude", reason="=secret-2 wrote in")
    listed(api, study)
    base = f"/studies/{study.pk}"
    for path in ("judgements.csv", "coders.csv", "clips.csv"):
        assert b"SECRET" not in body(api.get(f"/api{base}/{path}")) + body(web.get(f"{base}/{path}"))
    for path in ("coders/", f"coders/{paid.row.pk}/", f"coders/{invited.row.pk}/", "judgements/"):
        assert "secret-" not in (api.get(f"/api{base}/{path}").text + web.get(f"{base}/{path}").text).lower()
    text = body(web.get(f"{base}/rounds/{round_.pk}/payments.csv")).decode("utf-8-sig")
    assert [[cell.lower() for cell in row] for row in csv.reader(io.StringIO(text))] == [
        ["participant", "finished", "answers", "minutes", "excluded"],
        ["'=secret-2", "false", "0", "0", "true"],
        ["secret-1", "true", "2", "1.5", "false"],
    ]
    assert study.log.filter(action="exported").count() == 9
    assert "secret-" not in web.get(f"{base}/settings/log/").text.lower()
    for identity, found in ((" secret-1 ", [paid.row.name]), ("=SECRET-2", [invited.row.name]), ("SECRET", [])):
        assert [
            coder["name"] for coder in api.post(f"/api{base}/coders/search/", {"identity": identity}).json()
        ] == found
    link = act(api, paid.row, "resume-link").json()["link"]
    assert f"{round_.code}/?resume=" in link
    assert paid.row.resume_digest
    assert "?resume=" in web.post(f"{base}/coders/{paid.row.pk}/resume-link/").text
    assert act(api, invited.row, "resume-link").status_code == 400


@pytest.mark.parametrize(("role", "payments"), [(Role.VIEWER, 403), (Role.EDITOR, 200)])
def test_who_may_see_ids_and_the_log(api, web, study, open_round, role, payments):
    round_ = open_round()
    study.memberships.update(role=role)
    for client, base in ((web, f"/studies/{study.pk}"), (api, f"/api/studies/{study.pk}")):
        assert client.get(f"{base}/rounds/{round_.pk}/payments.csv").status_code == payments
        assert client.post(f"{base}/coders/search/", {"identity": "x"}).status_code == payments
        assert client.get(f"{base}/log/" if client is api else f"{base}/settings/log/").status_code == 403


def test_no_query_count_grows_with_the_data(api, web, study, open_round):
    round_ = open_round(3)
    base = f"/studies/{study.pk}"

    def queries(coders):
        for index in range(coders):
            coder = CoderClient(round_)
            coder.judge_all()
            act(api, coder.row, "exclude", reason="A test")
            add_judgements(study, f"clip,coder,label\nc0,{coders}-{index},fear\n")
        listed(api, study)
        with CaptureQueriesContext(connection) as captured:
            for path in ("coders/", f"rounds/{round_.pk}/", "settings/log/"):
                assert web.get(f"{base}/{path}").status_code == 200
            api.get(f"/api{base}/coders/")
        return len(captured)

    assert queries(1) == queries(4)

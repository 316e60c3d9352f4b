import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from annotation.models import Role, SelfReport
from annotation.self_report.protocol import SelfProtocol
from annotation.services.clips import clip_delete
from annotation.services.studies import study_touch
from evaluation.services.reports import report_state
from tests.small_study import add_clips, add_judgements, finished_report


def base(round_):
    return f"/studies/{round_.study_id}/rounds/self-annotation/{round_.pk}/"


@pytest.fixture
def observed(study, self_round):
    """Anger 3 up to 20 s; anger 2 and fear 1 across 40 s; happiness 1 and fear 1 after it."""
    add_clips(study)
    add_judgements(study)
    recording = study.recordings.get(subject="s1")
    for name, begin_s, end_s in (("a", 5, 20.0000001), ("b", 38, 42), ("c", 40, 45)):
        study.clips.filter(name=name).update(recording=recording, begin_s=begin_s, end_s=end_s)
    return recording


@given(st.integers(1, 600), st.integers(1, 100_000), st.sampled_from([25, 30000 / 1001]))
def test_intervals_cover_the_recording_once(interval_s, frames, rate):
    _, begins, ends = zip(*SelfProtocol(["fear"], interval_s).intervals(frames / rate), strict=True)
    assert begins == (0, *ends[:-1])
    assert ends[-1] == pytest.approx(frames / rate, abs=0.0011)
    assert all(0 < end - begin <= 1.1001 * interval_s for begin, end in zip(begins, ends, strict=True))


def test_a_sliver_at_the_end_joins_the_last_interval_with_its_clips():
    protocol = SelfProtocol(["fear"])
    assert protocol.intervals(40.012) == [(1, 0, 20), (2, 20, 40.012)]
    assert protocol.intervals(43)[-1] == (3, 40, 43)
    stretches = [(5, 20), (19, 41), (40.5, 41)]
    assert [list(protocol.overlapped(*times, 41)) for times in stretches] == [[1], [1, 2], [2]]


def test_self_reports_stand_against_the_overlapping_clips(api, study, self_round, rater, observed):
    def read():
        rows = api.get(f"/api{base(self_round)}recordings/{observed.pk}/").json()
        return [(row["clips"], row["observed"], row["strongest"], row["outcome"]) for row in rows]

    one = rater()
    one.sync(one.answer(1, anger=5, fear=4), one.answer(2, sadness=2), one.answer(3, fear=3))
    assert read() == [
        (["a"], {"anger": 3}, ["anger"], "same"),
        (["b"], {"anger": 2, "fear": 1}, ["sadness"], "different"),
        (["b", "c"], {"anger": 2, "fear": 2, "happiness": 1}, ["fear"], "tied"),
    ]
    study.coders.filter(name="r").update(excluded_at=timezone.now())
    study.clips.get(name="a").judgements.update(surplus=True)
    assert [(row[1], row[3]) for row in read()] == [
        ({}, None),
        ({"anger": 1, "fear": 1}, "different"),
        ({"anger": 1, "fear": 2, "happiness": 1}, "same"),
    ]


def test_feeling_nothing_names_no_emotion_and_a_tie_stays(api, self_round, rater, observed):
    one = rater()
    one.sync(one.answer(1), one.answer(2, anger=3, fear=3))
    rows = api.get(f"/api{base(self_round)}recordings/{observed.pk}/").json()
    assert [(row["strongest"], row["outcome"]) for row in rows] == [([], None), (["anger", "fear"], "tied"), ([], None)]


def test_a_report_is_unchanged_by_self_reports(study, rater, observed):
    before = finished_report(study)
    one = rater()
    assert one.sync(*(one.answer(number, surprise=5) for number in (1, 2, 3))).json()["state"] == "done"
    assert report_state(study).current
    study_touch(study)
    after = finished_report(study)
    assert after.pk != before.pk
    assert after.fingerprint == before.fingerprint


def test_the_download_guards_text_and_marks_simulated_data(web, study, self_round, rater, observed):
    type(study).objects.update(simulated=True)
    one = rater()
    one.sync(one.answer(1, "=1+1", anger=4))
    text = web.get(f"{base(self_round)}self-reports.csv").getvalue().decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    wanted = {"subject": "s1", "emotion": "anger", "rating": "4", "text": "'=1+1", "observer_votes": "3"}
    assert len(rows) == 6
    assert (wanted | {"end_s": "20", "outcome": "same", "simulated": "TRUE"}).items() <= rows[0].items()
    assert study.log.filter(action="exported").count() == 1


def test_settings_are_checked_and_then_fixed(api, study, self_round, rater):
    new, address = f"/api/studies/{study.pk}/rounds/self-annotation/", f"/api{base(self_round)}"
    nameless = study.recordings.create(name="whose", video="v", duration_s=5)
    for bad in ({"interval_s": 0}, {"emotions": ["joy"]}, {"emotions": []}, {"low": 5}, {"recordings": [nameless.pk]}):
        assert api.post(new, {"name": "Second"} | bad, format="json").status_code == 400, bad
    assert api.post(new, {"name": "Second"}, format="json").json()["interval_s"] == 20
    one = rater()
    one.sync(one.answer(1))
    assert "fixed" in api.patch(address, {"interval_s": 10}, format="json").json()["detail"]
    assert api.patch(address, {"recordings": [one.subject.recordings.get().pk]}, format="json").status_code == 400
    assert api.patch(address, {"name": "Renamed"}, format="json").json()["name"] == "Renamed"


def test_a_researcher_follows_relinks_and_erases_a_subject(api, study, owner, self_round, rater):
    one, address = rater(), f"/api{base(self_round)}subjects/"
    one.sync(one.answer(1))
    first, second = api.get(address).json()
    assert (first["state"], first["recordings"][0]["rated"], second["state"]) == ("started", 1, "not started")
    assert api.post(f"{address}{first['id']}/link/").json()["link"] != first["link"]
    assert (one.sync().status_code, len(rater().sync().json()["trials"])) == (401, 2)
    assert api.delete(f"{address}{first['id']}/").status_code == 204
    assert (api.get(address).json()[0]["state"], SelfReport.objects.count()) == ("erased", 0)
    assert study.log.get(action="erased").user == owner


def test_a_viewer_sees_no_link(api, web, study, self_round, rater):
    token = rater().token
    assert token in web.get(base(self_round)).text
    study.memberships.update(role=Role.VIEWER)
    assert token not in web.get(base(self_round)).text + api.get(f"/api{base(self_round)}subjects/").text


def test_it_lives_among_the_other_rounds(api, web, study, self_round, rater, observed):
    one, usual = rater(), f"/studies/{study.pk}/rounds/{self_round.pk}/"
    one.sync(one.answer(1))
    assert web.get(usual).url == base(self_round)
    assert "Self-annotation every 20 s" in web.get(f"/studies/{study.pk}/rounds/").text
    assert {"kind": "self-annotation", "link": None}.items() <= api.get(f"/api{usual}").json().items()
    assert {api.get(f"/api{usual}{part}/").status_code for part in ("progress", "invitations", "recruitment")} == {404}
    assert api.patch(f"/api{usual}", {"protocol": {"quota": 3}}, format="json").status_code == 400
    assert api.post(f"/api{usual}add-clips/").status_code == 400
    clip_delete(study.clips.create(name="spare"), by=None)

    assert web.post(f"{usual}copy/", follow=True).status_code == 200
    copy = study.rounds.latest("pk")
    assert (copy.protocol, copy.subjects.filter(consented_at=None).count()) == (self_round.protocol, 2)
    assert not copy.invitations.filter(secret=one.token).exists()

    api.post(f"/api{usual}close/")
    assert "self-reports" in api.delete(f"/api{usual}").json()["detail"]
    assert api.delete(f"/api{usual}?name=Own view").status_code == 204
    assert not SelfReport.objects.exists()


def test_queries_do_not_grow_with_the_answers(web, self_round, rater, observed):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for page in ("", f"recordings/{observed.pk}/", "self-reports.csv"):
                assert web.get(base(self_round) + page).status_code == 200
        return len(captured)

    before = queries()
    for one in (rater(), rater("s2")):
        one.sync(*map(one.answer, (1, 2, 3)))
    assert queries() == before

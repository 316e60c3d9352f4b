"""What pages keep in memory follows every change, and long lists lose no row between pages."""

import pytest

from annotation.models import Coder, Judgement
from annotation.services.clips import clip_update
from annotation.services.coders import coder_set_excluded
from annotation.services.rounds import round_add_clips, round_create, round_open
from annotation.services.studies import study_touch
from evaluation.free_text import answers_by_group
from foundation.models import Job
from tests.small_study import add_clips, add_judgements

pytestmark = pytest.mark.django_db


def test_a_search_follows_new_and_changed_clips(web, study):
    def found(query):
        return [clip.name for clip, _ in web.get(f"/studies/{study.pk}/clips/", {"q": query}).context["rows"]]

    add_clips(study, "clip,emotion\nÄrger-1,anger\nb,fear\n")
    assert (found("äRG"), found("FEAR"), found("fea")) == (["Ärger-1"], ["b"], [])
    add_clips(study, "clip,emotion\nfearless,anger\n")
    assert found("fear") == ["b", "fearless"]
    clip_update(study.clips.get(name="b"), emotion="anger")
    assert found("fear") == ["fearless"]


def test_counts_follow_an_exclusion(web, study):
    add_clips(study)
    add_judgements(study)
    address = f"/studies/{study.pk}/rounds/{study.rounds.get().pk}/"
    assert web.get(address).context["progress"].judgements == 10
    coder_set_excluded(study.coders.get(name="r"), excluded=True, by=study.memberships.get().user, reason="A test")
    assert web.get(address).context["progress"].judgements == 8


def test_the_clips_left_out_follow_the_round(web, study):
    add_clips(study)
    study.clips.filter(name="a").update(video="a.mp4")
    round_ = round_create(study, name="Main")
    round_open(round_)
    study.clips.update(video="any.mp4")
    study_touch(study)
    address = f"/studies/{study.pk}/rounds/{round_.pk}/"
    assert web.get(address).context["left_out"] == 3
    round_add_clips(round_)
    assert web.get(address).context["left_out"] == 0


def test_other_answers_follow_a_coders_answer(study):
    add_clips(study)
    round_ = round_create(study, name="Main")
    assert answers_by_group(study)["waiting"] == []
    coder = Coder.objects.create(study=study, round=round_, name="c", answered=1)
    Judgement.objects.create(round=round_, coder=coder, clip=study.clips.first(), label="other", other_text="zzz")
    assert [answer.text for answer in answers_by_group(study)["waiting"]] == ["zzz"]


def test_pages_of_jobs_run_on_across_states(web, study):
    states = {"done": 60, "queued": 45, "failed": 7, "running": 2}
    Job.objects.bulk_create(
        Job(scope=study.scope, state=state, title=f"{state}#{number}")
        for state, count in states.items()
        for number in range(count)
    )
    pages = (web.get(f"/studies/{study.pk}/jobs/", {"page": page}).context["page"] for page in (1, 2, 3))
    assert [job.title for page in pages for job in page] == [
        *(f"running#{number}" for number in range(2)),
        *(f"failed#{number}" for number in reversed(range(7))),
        *(f"queued#{number}" for number in range(45)),
        *(f"done#{number}" for number in reversed(range(60))),
    ]


def test_pages_of_judgements_run_on_across_rounds(api, study):
    add_clips(study)
    add_judgements(study, "clip,coder,label,round\na,p,anger,2\nb,p,fear,1\nc,p,fear,2\na,q,anger,1\nb,q,fear,2\n")
    address, ids = f"/api/studies/{study.pk}/judgements/?page_size=2", []
    while address:
        page = api.get(address).json()
        address, ids = page["next"], ids + [row["id"] for row in page["results"]]
    assert ids == sorted(Judgement.objects.values_list("id", flat=True))


def test_pages_of_clips_run_on_by_name(web, study):
    names = [f"c{number:02}" for number in range(60)]
    add_clips(study, "\n".join(["clip", *reversed(names)]))
    pages = (web.get(f"/studies/{study.pk}/clips/{query}").context["rows"] for query in ("", "?page=2"))
    assert [clip.name for rows in pages for clip, _ in rows] == names

import threading
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from affectbench.transfer.exporting import archive_make
from affectbench.transfer.models import KEPT_FOR, StudyArchive
from affectbench.transfer.tables import TABLES
from annotation.coding.joining import coder_resume, resume_secret_issue
from annotation.models import Coder, Invitation, Judgement, Subject
from annotation.self_report.subjects import subject_erase
from annotation.services.coders import coder_erase
from annotation.services.rounds import round_open
from evaluation.services.reading import Basis
from foundation.errors import InputError
from foundation.jobs import run_pending
from foundation.models import Job
from foundation.secrets import new_secret
from tests.archives import exported, imported, members_of, rows_of
from tests.coder_client import CoderClient
from tests.study_content import content_of, stored_files
from tests.whole_study import whole_study

pytestmark = pytest.mark.usefixtures("empty_storage")

CHANGED_ON_PURPOSE = {"rounds": "state recruitment", "runs": "summary", "output_uploads": "understood"}


def plain_values(study, table):
    """Straight from the database, with no help from the archive's code."""
    skipped = {*CHANGED_ON_PURPOSE.get(table.name, "").split(), *(path.split(".")[0] for path in table.files)}
    names = [field.name for field in table.fields if not field.is_relation and field.name not in skipped]
    return list(table.rows_of(study.pk).values_list(*names)) if names else table.rows_of(study.pk).count()


def test_an_imported_study_is_the_same_study_without_its_secrets(api, owner):
    study = whole_study(owner)
    assert api.post(f"/api/studies/{study.pk}/archive/").json()["state"] == "working"
    run_pending()
    status = api.get(f"/api/studies/{study.pk}/archive/").json()
    content = api.get(f"/api/studies/{study.pk}/archive.zip").getvalue()
    assert (status["state"], status["size"], status["unfinished_uploads"]) == ("ready", len(content), 3)
    assert list(study.log.order_by("-id").values_list("action", "detail")[:2]) == [
        ("exported", "simulated-study.affectbench.zip"),
        ("exported", "The whole study, as an archive"),
    ]

    copy = imported(api, content)
    for table in TABLES[:-1]:
        assert plain_values(copy, table) == plain_values(study, table), table.name
    first, again = members_of(content), members_of(exported(copy))
    assert {name for name in first if first[name] != again[name]} == {
        "manifest.json",
        "tables/log.jsonl",
        "tables/rounds.jsonl",
    }
    assert content_of(copy) == content_of(study)
    assert set(copy.output_uploads.filter(revision=copy.revision).values_list("basis")) == {(Basis.of(copy).digest,)}
    assert all(clip.video.startswith(f"{copy.scope}/") for clip in copy.clips.exclude(video=""))
    assert copy.log.get(action="excluded").who == "owner (imported)"
    assert "owner (owner)" in copy.log.get(action="imported", user=owner).detail

    secrets = [
        "SIMULATED-CODE",
        *study.rounds.values_list("code", flat=True),
        *study.shares.values_list("secret", flat=True),
        *study.coders.exclude(token_digest=None).values_list("token_digest", flat=True),
        *Invitation.objects.filter(round__study=study).values_list("secret", flat=True),
    ]
    everything = b"".join(first.values())
    assert [secret for secret in secrets if secret.encode() in everything] == []


def test_a_frozen_report_arrives_with_a_new_link_that_erasure_still_ends(api, client):
    first, second = (imported(api).shares.get() for _ in range(2))
    assert (first.name, first.state, first.secret == second.secret) == ("For reviewers", "open", False)
    assert client.get(f"/shared/{first.secret}/").getvalue() == b"<p>A simulated report</p>"
    coder_erase(first.study.coders.get(name="p"))
    run_pending()
    assert client.get(f"/shared/{first.secret}/").status_code == 404
    assert not default_storage.exists(first.file)
    assert rows_of(members_of(exported(first.study)), "frozen_reports") == []


def test_rounds_arrive_closed_and_can_go_on(api):
    study = imported(api)
    assert set(study.rounds.values_list("state", flat=True)) == {"imported", "closed", "draft"}
    crowd, panel = study.rounds.get(name="Crowd"), study.rounds.get(name="Panel")
    for round_ in (crowd, panel):
        round_open(round_)

    invitation = panel.invitations.exclude(coder=None).get()
    invited = CoderClient(panel, token=invitation.secret)
    invited.sync()
    assert invited.video(invited.numbers[0]).status_code == 200
    invited.judge_all()
    assert (invited.row, invitation.coder.judgements.count()) == (invitation.coder, 3)

    pausing = crowd.coders.get(participant_id="simulated-2")
    token = coder_resume(crowd, secret=resume_secret_issue(pausing), token=new_secret())
    CoderClient(crowd, token=token).judge_all()
    for number in range(3, 6):
        CoderClient(crowd, participant_id=f"simulated-{number}").judge_all()
    assert pausing.judgements.count() == 3
    assert Judgement.objects.usable().filter(round=crowd).count() == 3 * crowd.protocol["quota"]


@pytest.mark.django_db(transaction=True)
def test_an_export_is_one_moment_and_holds_up_no_coder(api):
    study = imported(api)
    round_open(crowd := study.rounds.get(name="Crowd"))
    before, states = exported(study), []

    def code():
        states.append(CoderClient(crowd, participant_id="simulated-late").judge_all())
        connection.close()

    def midway(done):
        if not states:
            (thread := threading.Thread(target=code)).start()
            thread.join()

    during = members_of(exported(study, midway))
    assert Coder.objects.get(participant_id="simulated-late").answered == 3
    for table in ("coders", "judgements", "trials", "coverage"):
        assert rows_of(during, table) == rows_of(members_of(before), table)


def test_a_clip_deleted_during_an_export_is_left_out_and_a_lost_file_is_named(api):
    study = imported(api)
    doomed = [study.clips.get(name="a")]

    def midway(done):
        if done >= 0.5 and doomed:
            default_storage.delete(doomed[0].video)
            doomed.pop().delete()

    assert "a" not in [row["name"] for row in rows_of(members_of(exported(study, midway)), "clips")]
    default_storage.delete(lost := study.clips.get(name="b").video)
    with pytest.raises(InputError, match=f"{lost} is missing"):
        exported(study)


def expire(study):
    past = timezone.now() - KEPT_FOR - timedelta(minutes=1)
    StudyArchive.objects.update(created_at=past)
    Job.objects.filter(task="transfer.expire_archive").update(due_at=past)


@pytest.mark.parametrize(
    "event",
    [
        expire,
        lambda study: coder_erase(study.coders.get(name="p")),
        lambda study: subject_erase(Subject.objects.get()),
        lambda study: study.clips.filter(name__in="ab").delete(),
    ],
    ids=["expiry", "coder", "subject", "clips"],
)
def test_a_made_archive_goes(api, event):
    study = imported(api)
    api.post(f"/api/studies/{study.pk}/archive/")
    run_pending()
    file = StudyArchive.objects.get().file
    assert file in stored_files(study.scope)
    event(study)
    assert api.get(f"/api/studies/{study.pk}/archive.zip").status_code == 404
    run_pending()
    assert not default_storage.exists(file)


def test_an_archive_in_the_making_does_not_outlive_an_erasure(api):
    study = imported(api)
    api.post(f"/api/studies/{study.pk}/archive/")
    waiting = [study.coders.get(name="p")]
    archive_make(StudyArchive.objects.get().pk, lambda done: done > 0.5 and waiting and coder_erase(waiting.pop()))
    assert (waiting, stored_files(f"{study.scope}/archives")) == ([], set())

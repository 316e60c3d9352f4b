"""A study with one of everything, so that every route has a real object behind its ids."""

import io
from dataclasses import dataclass

from affectbench.transfer.models import StudyArchive
from annotation.members.invitations import invitation_create
from annotation.models import Layer, Role, Round, Study, Upload
from annotation.recordings.uploads import upload_begin
from annotation.segments.services import layer_create
from annotation.segments.spans import Span
from annotation.self_report.protocol import SelfProtocol
from annotation.self_report.rating import subject_consent
from annotation.self_report.services import self_round_create
from annotation.services.recruitment import invitations_create
from annotation.services.rounds import round_create, round_open
from annotation.services.studies import study_create
from annotation.services.uploads import upload_create
from evaluation.models import Run
from foundation.jobs import run_pending
from foundation.models import User
from foundation.storage import store
from tests import small_study
from tests.coder_client import CoderClient, event
from tests.recordings import small_recording


@dataclass
class Furnished:
    study: Study
    round: Round
    coder: CoderClient
    subject_token: str
    values: dict  # by the parameter's name
    special: dict  # where a name means something else: by a part of the route

    def values_for(self, route):
        values = dict(self.values)
        for part, own in self.special.items():
            values |= own if part in route else {}
        return values


def furnish(owner, name):
    study = study_create(owner, name=name)
    small_study.fill(study)
    small_study.add_outputs(study, small_study.FRAMES)
    recording = small_recording(study, seconds=1, screen_offset_s=0, subject="s1")
    study.clips.update(video=recording.video, silent_video=recording.video, poster=recording.poster, duration_s=1)
    layer = layer_create(recording, Layer.Kind.IMPORTED, "Tier", [Span(0, 0.5)])
    unmapped = upload_create(study, Upload.Kind.JUDGEMENTS, "odd.csv", io.BytesIO(b"x,y,z\n1,2,3\n4,5,6\n"))
    run_pending()

    round_ = round_create(study, name="Main")
    round_open(round_)
    coder = CoderClient(round_)
    coder.sync(event("answer", coder.view()))
    self_round = self_round_create(study, name="Own view")
    round_open(self_round)
    subject = self_round.subjects.get()
    shown = SelfProtocol(**self_round.protocol)
    subject_consent(subject.invitation.secret, consent=shown.consent, version=shown.version)

    report = small_study.finished_report(study)
    share = study.shares.create(report=report, file=store(study.scope, io.BytesIO(b"<p>Frozen</p>"), ".html"))
    StudyArchive.objects.create(study=study, file=store(study.scope, io.BytesIO(b"PK"), ".zip"), size=2)
    first_run, run = Run.objects.filter(classifier__study=study).order_by("id")
    member = study.memberships.create(user=User.objects.create_user(f"member-of-{study.pk}"), role=Role.VIEWER)
    values = {
        "study_id": study.pk,
        "clip_id": study.clips.get(name="a").pk,
        "job_id": unmapped.pk,
        "round_id": round_.pk,
        "coder_id": coder.row.pk,
        "recording_id": recording.pk,
        "layer_id": layer.pk,
        "invitation_id": invitations_create(round_, ["Guest"])[0].pk,
        "subject_id": subject.pk,
        "member_id": member.pk,
        "member_invitation_id": invitation_create(study, role=Role.VIEWER, by=owner)[0].pk,
        "upload_id": run.upload_id,
        "run_id": run.pk,
        "other_id": first_run.pk,
        "share_id": share.pk,
        "code": round_.code,
        "secret": share.secret,
        "number": coder.numbers[0],
        "sheet": 0,
        "offset": 0,
        "action": "close",
        "page": "leaderboard",
        "slug": "accuracy",
        "kind": "csv",
        "name": "leaderboard",
    }
    special = {
        "self-annotation/": {"round_id": self_round.pk, "code": self_round.code, "action": "link"},
        "judgements/imports/": {"round_id": study.rounds.get(state=Round.State.IMPORTED).pk},
        "recordings/uploads/": {"upload_id": upload_begin(study, file_name="long.mp4", size=10**6).pk},
        "clips/": {"slug": "votes"},
    }
    return Furnished(study, round_, coder, subject.invitation.secret, values, special)

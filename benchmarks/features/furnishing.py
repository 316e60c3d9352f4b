"""What a study gathers besides its tables, in proportion to its size, so that every page has something to show."""

import io
import tempfile
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.members.invitations import invitation_create
from annotation.models import Coder, Judgement, Layer, LogEntry, Recording, Role, Round, Study, Trial, Upload
from annotation.recordings.services import recording_store
from annotation.recordings.uploads import upload_begin
from annotation.segments.services import layer_create
from annotation.segments.spans import Span
from annotation.self_report.services import self_round_create
from annotation.services.recruitment import invitations_create
from annotation.services.rounds import round_create, round_open
from annotation.services.studies import study_touch
from annotation.services.uploads import upload_create
from annotation.video import encode_frames
from benchmarks.features.inputs import Files, free_texts, seed
from evaluation.models import Run
from evaluation.services.uploads import outputs_upload
from foundation.bulk import insert_frame
from foundation.jobs import VIDEO, run_pending
from foundation.models import Job, User

# In a study of the 2020 paper's size.
CROWD, INVITATIONS, LOG_ENTRIES, RECORDINGS = 60, 10, 100, 3
MOST_ANSWERS, QUOTA = 20, 12

Values = dict[str, dict[str, object]]  # a route's parameters: under "", and under a part of a route where they differ


def furnish(study: Study, owner: User, files: Files) -> Values:
    random = np.random.default_rng([seed(), 2])

    def many(count: int) -> range:
        return range(ceil(count * files.scale))

    few = range(ceil(3 * files.scale**0.3))  # what grows more slowly than the data
    with transaction.atomic():
        study_touch(study)
        recording = _recordings(study, many(RECORDINGS))
        round_ = round_create(study, name="Crowd", quota=QUOTA)
        round_open(round_)
        _crowd(round_, len(many(CROWD)), random)
        invitations = invitations_create(round_, [f"Guest {number}" for number in many(INVITATIONS)])
        _history(study, owner, many(LOG_ENTRIES))
        for number in few:
            draft = round_create(study, name=f"Draft {number}")
            user = User.objects.create_user(f"member-{number}-of-{study.pk}")
            member = study.memberships.create(user=user, role=Role.VIEWER)
            member_invitation = invitation_create(study, role=Role.VIEWER, by=owner)[0]
            layer = layer_create(recording, Layer.Kind.IMPORTED, f"Tier {number}", [Span(0, 0.5)])
            share = study.shares.create(created_by=owner, ended="revoked")
        self_round = self_round_create(study, name="Own view")
        round_open(self_round)
    unmapped = upload_create(study, Upload.Kind.JUDGEMENTS, "odd.csv", io.BytesIO(b"x,y,z\n1,2,3\n4,5,6\n"))
    first, second = _two_runs(study, files)
    return {
        "": {
            "study_id": study.pk,
            "clip_id": round_.judgements.latest("id").clip_id,
            "job_id": unmapped.pk,
            "round_id": round_.pk,
            "coder_id": round_.coders.latest("answered").pk,
            "recording_id": recording.pk,
            "layer_id": layer.pk,
            "invitation_id": invitations[0].pk,
            "subject_id": self_round.subjects.earliest("id").pk,
            "member_id": member.pk,
            "member_invitation_id": member_invitation.pk,
            "upload_id": second.upload_id,
            "run_id": first.pk,
            "other_id": second.pk,
            "share_id": share.pk,
            "imported_round": study.rounds.filter(state=Round.State.IMPORTED).earliest("id").pk,
            "name": "leaderboard",
        },
        "/edit/": {"round_id": draft.pk},
        "self-annotation/": {"round_id": self_round.pk},
        "recordings/uploads/": {"upload_id": upload_begin(study, file_name="long.mp4", size=10**6).pk},
    }


def _recordings(study: Study, numbers: range) -> Recording:
    """They and all clips share one video."""
    with tempfile.TemporaryDirectory() as folder:
        video = encode_frames([bytes(64 * 48 * 3)] * 25, Path(folder), size=(64, 48), frame_rate=25, duration_s=1)
        recording = recording_store(study, video, name="Session", subject="Subject")
    shared = {"video": recording.video, "poster": recording.poster, "duration_s": 1}
    study.clips.update(silent_video=recording.video, **shared)
    names = pd.DataFrame(
        [(f"Session {n}", f"Subject {n % ceil(len(numbers) / 2)}") for n in numbers], columns=["name", "subject"]
    )
    insert_frame(Recording, names, study=study, **shared)
    return recording


def _crowd(round_: Round, size: int, random: np.random.Generator) -> None:
    study = round_.study
    clips = np.array(list(study.clips.values_list("id", flat=True)))
    answered = random.integers(1, min(MOST_ANSWERS, len(clips) // 2) + 1, size)
    coders = pd.DataFrame({"name": [f"crowd-{number}" for number in range(size)], "answered": answered})
    insert_frame(Coder, coders.assign(dealt=answered), study=study, round=round_, seen_at=timezone.now())
    rows = pd.DataFrame({"coder_id": np.repeat(list(round_.coders.order_by("id").values_list("id")), answered)})
    rows["clip_id"] = np.resize(random.permutation(clips), len(rows))
    rows["number"] = rows.groupby("coder_id").cumcount() + 1
    rows["label"] = random.choice(study.all_labels, len(rows))
    rows["other_text"] = free_texts(random, len(rows)).where(rows["label"] == study.escape)
    insert_frame(Trial, rows, round=round_, state=Trial.State.ANSWERED, holding=False)
    insert_frame(Judgement, rows, round=round_, ratings={"genuineness": 4, "confidence": 7}, decision_ms=1_500)
    taken = round_.trials.filter(clip=OuterRef("clip")).values("clip").annotate(count=Count("*")).values("count")
    round_.coverage.update(taken=Coalesce(Subquery(taken), 0))


def _history(study: Study, owner: User, entries: range) -> None:
    """The log, and the job that converted each clip's video."""
    details = pd.DataFrame({"detail": [f"table-{number}.csv" for number in entries]})
    insert_frame(LogEntry, details, study=study, user=owner, action=LogEntry.Action.EXPORTED)
    titles = pd.DataFrame({"title": [f"Converting {name}.mp4" for name in study.clips.values_list("name", flat=True)]})
    ended = {"state": Job.State.DONE, "finished_at": study.created_at, "progress": 1, "attempts": 1}
    insert_frame(Job, titles, task="annotation.import_upload", queue=VIDEO, scope=study.scope, **ended)


def _two_runs(study: Study, files: Files) -> tuple[Run, Run]:
    """A classifier gets a second run, with another's answers."""
    outputs = pd.read_csv(files["outputs"], dtype="str")
    name, other = outputs["classifier"].unique()[:2]
    again = outputs[outputs["classifier"] == other].assign(classifier=name).to_csv(index=False)
    outputs_upload(study, [("again.csv", io.BytesIO(again.encode()))], confirm=True)
    run_pending()
    first, second = study.classifiers.get(name=name).runs.order_by("id")
    return first, second

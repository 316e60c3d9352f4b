"""A small simulated study that uses every model."""

import io
import tempfile
from dataclasses import asdict
from unittest import mock

from django.utils import timezone

from annotation.coding.joining import coder_resume, resume_secret_issue
from annotation.mapper.memory import mapping_remember
from annotation.members.invitations import invitation_create
from annotation.models import Role, SelfReport, Upload
from annotation.quality.checks import quality_request
from annotation.recordings.cutting import clip_split, recording_cut
from annotation.recordings.uploads import MIN_CHUNK_BYTES, chunk_store, upload_begin
from annotation.scheme import CONFIDENCE, GENUINENESS, Scale, Scheme
from annotation.segments.services import final_save, own_layer_save
from annotation.segments.spans import Span
from annotation.self_report.services import self_round_create
from annotation.services.coders import coder_set_excluded
from annotation.services.recruitment import invitations_create, recruitment_update
from annotation.services.rounds import round_create, round_open
from annotation.services.studies import study_create
from annotation.services.uploads import upload_create
from annotation.services.videos import stored_video
from evaluation.publishing.services import document_request, share_create
from evaluation.services.uploads import outputs_upload
from evaluation.services.words import answers_decide, word_list_save
from foundation.jobs import run_pending
from foundation.secrets import new_secret
from tests.coder_client import CoderClient, event
from tests.recordings import small_recording, small_video
from tests.small_study import FRAMES, HALF_RIGHT, add_clips, add_judgements, add_outputs, finished_report, import_table

NAME = "Simulated study"
LABELS = ["anger", "fear", "happiness", "sadness"]
STRENGTH = Scale("stärke", "Wie stark?", 1, 5)
CLIPS = """clip,emotion,condition,größe
a,anger,posed,groß\nb,fear,posed,klein\nc,happiness,spontaneous,groß\nd,sadness,spontaneous,
"""
JUDGEMENTS = """clip,coder,label,confidence,stärke,other_text
a,p,anger,9,5,\na,q,anger,8,4,\na,r,anger,7,4,\nb,p,fear,9,2,\nb,q,anger,2,1,\nb,r,other,3,2,jumpy
c,p,happiness,9,3,\nc,q,fear,4,3,\nd,p,sadness,5,1,\nd,q,sadness,5,2,
"""
WHOLE_RECORDING = "clip,time_s,anger,fear,happiness,sadness,neutral\n" + "".join(
    f"session,{frame / 5},{'0.8,0.1,0,0,0.1' if frame < 10 else '0,0.1,0,0,0.9'}\n" for frame in range(20)
)


def whole_study(owner):
    scheme = Scheme(LABELS, "other", [GENUINENESS, CONFIDENCE, STRENGTH])
    study = study_create(owner, name=NAME, description="Every answer is simulated.", scheme=scheme, simulated=True)
    _add_clips(study, owner)
    add_judgements(study, JUDGEMENTS)
    import_table(study, Upload.Kind.CODERS, "coder,age\np,31\nq,45\n")
    mapping_remember(study, owner, "judgements", ["file", "who", "says"], {"mapping": {"clip": "file"}})
    _add_coding(study, owner)
    _add_self_reports(study)
    word_list_save(study, [{"name": "Fear", "label": "fear", "words": ["scared"]}])
    answers_decide(study, {"jumpy": "fear"})
    add_outputs(study, HALF_RIGHT, user=owner)
    add_outputs(study, FRAMES, "Beta.csv")
    add_outputs(study, WHOLE_RECORDING, "Gamma.csv")
    _add_results(study, owner)
    _add_unfinished_uploads(study)
    invitation_create(study, role=Role.VIEWER, by=owner)
    study.refresh_from_db()
    return study


def _add_clips(study, owner):
    add_clips(study, CLIPS)
    with tempfile.TemporaryDirectory() as folder:
        converted = small_video(folder, seconds=1, frame_rate=5)
        for name in "abc":
            with stored_video(study, converted) as fields:
                study.clips.filter(name=name).update(**fields)
    recording = small_recording(study, frame_rate=5, screen_offset_s=0.5, subject="s1", task="quiz")
    own_layer_save(recording, 0, [Span(0.2, 1.8, "anger", "A note")], by=owner)
    final_save(recording, 0, [Span(0, 2, "anger")])
    recording_cut(recording, intended_labels=True)
    run_pending()
    clip_split(recording.clips.get(), [1.0])
    run_pending()


def _add_coding(study, owner):
    scales = [asdict(GENUINENESS), asdict(CONFIDENCE)]
    selection = [{"column": "clip", "values": ["a", "b", "c"]}]
    crowd = round_create(study, name="Crowd", selection=selection, scales=scales, quota=4, shuffle_labels=True)
    recruitment_update(crowd, service="prolific", completion_code="SIMULATED-CODE")
    round_open(crowd)
    finisher, excluded, pausing = (CoderClient(crowd, participant_id=f"simulated-{n}") for n in range(3))
    finisher.judge_all()
    excluded.judge_all()
    coder_set_excluded(excluded.row, excluded=True, by=owner, reason="Simulated carelessness")
    pausing.sync(event("answer", pausing.view()))
    coder_resume(crowd, secret=resume_secret_issue(pausing.row), token=new_secret())

    panel = round_create(study, name="Panel", selection=selection, scales=scales)
    used, _ = invitations_create(panel, ["Simulated coder 1", "Simulated coder 2"], by=owner)
    round_open(panel)
    invited = CoderClient(panel, token=used.secret)
    invited.sync(event("answer", invited.view()))
    lists = {"known_answers": [{"clip": "a", "label": "anger"}], "questions": [{"name": "age", "text": "Your age?"}]}
    round_create(study, name="Draft", **lists)


def _add_self_reports(study):
    round_ = self_round_create(study, name="Own feelings", interval_s=2)
    round_open(round_)
    round_.subjects.update(consent_text=round_.protocol["consent"], consented_at=timezone.now())
    answer = {"interval": 1, "ratings": dict.fromkeys(LABELS, 2), "text": "Simulated"}
    SelfReport.objects.create(subject=round_.subjects.get(), recording=study.recordings.get(), **answer)


def _add_results(study, owner):
    report = finished_report(study)
    quality_request(study)
    document_request(report)
    share_create(report, by=owner, name="For reviewers")
    # Real documents take seconds to draw, and megabytes.
    with mock.patch("evaluation.publishing.services.report_document", return_value="<p>A simulated report</p>"):
        run_pending()


def _add_unfinished_uploads(study):
    outputs_upload(study, [("Unconfirmed.csv", io.BytesIO(b"clip,label\na,fear\n"))])
    upload_create(study, Upload.Kind.JUDGEMENTS, "unknown.csv", io.BytesIO(b"x,y,z\n1,2,3\n"))
    run_pending()
    chunk_store(upload_begin(study, file_name="long.mp4", size=2 * MIN_CHUNK_BYTES), 0, bytes(MIN_CHUNK_BYTES))

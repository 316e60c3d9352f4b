"""A study small enough to work out by hand, and the steps that tests of results share."""

import io

from annotation.models import Upload
from annotation.services.uploads import upload_create
from evaluation.reports.stored import stored_report_open
from evaluation.services.reports import report_request, report_state
from evaluation.services.uploads import outputs_upload
from foundation.jobs import run_pending
from foundation.models import Job

CLIPS = "clip,emotion,condition\na,anger,posed\nb,fear,posed\nc,happiness,spontaneous\nd,sadness,spontaneous\n"
# On b, the majority says anger and the weights say fear. On c, the votes tie.
JUDGEMENTS = """clip,coder,label,confidence
a,p,anger,9\na,q,anger,8\na,r,anger,7
b,p,fear,9\nb,q,anger,2\nb,r,anger,3
c,p,happiness,9\nc,q,fear,4
d,p,sadness,5\nd,q,sadness,5
"""
HALF_RIGHT = "clip,label,confidence\na,anger,0.9\nb,fear,0.8\nc,fear,0.4\nd,fear,0.3\n"
ALL_RIGHT = "clip,label\na,anger\nb,fear\nc,happiness\nd,sadness\n"
# On a, one saturated frame decides under odds pooling, and is outvoted under the others.
FRAMES = """clip,frame,anger,fear,happiness
a,1,0.99,0.01,0\nb,1,0.1,0.9,0\na,2,0.1,0.9,0\na,3,0.1,0.9,0\nb,2,,,\ne,1,0,0,1
"""
UNPROVED_SCALE = "clip,frame,anger,fear\na,1,30,5\na,2,40,2\nb,1,3,20\n"


def import_table(study, kind, text):
    job = upload_create(study, kind, "table.csv", io.BytesIO(text.encode()))
    run_pending()
    job.refresh_from_db()
    assert job.state == Job.State.DONE, job.outcome
    study.refresh_from_db()


def add_clips(study, text=CLIPS):
    import_table(study, Upload.Kind.CLIPS, text)


def add_judgements(study, text=JUDGEMENTS):
    import_table(study, Upload.Kind.JUDGEMENTS, text)


def add_outputs(study, text, name="Alpha.csv", **options):
    upload = outputs_upload(study, [(name, io.BytesIO(text.encode()))], **{"confirm": True} | options)
    run_pending()
    upload.refresh_from_db()
    return upload


def fill(study):
    add_clips(study)
    add_judgements(study)
    add_outputs(study, HALF_RIGHT)


def finished_report(study, **options):
    report_request(study, options)
    run_pending()
    state = report_state(study, options)
    assert state.current, state.job.outcome
    return state.latest


def accuracy(study, source="Alpha", **options):
    with stored_report_open(finished_report(study, **options).file) as stored:
        return stored.summary.figure("accuracy", source)["value"]

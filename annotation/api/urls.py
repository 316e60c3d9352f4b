from django.urls import include, path

from annotation.api import clips, data, studies
from annotation.exports import EXPORTS
from annotation.models import Upload

TABLE_KINDS = (Upload.Kind.CLIPS, Upload.Kind.JUDGEMENTS, Upload.Kind.CODERS)

study_endpoints = [
    path("", studies.StudyDetail.as_view()),
    path("clips/", clips.ClipList.as_view()),
    path("clips/<int:clip_id>/", clips.ClipDetail.as_view()),
    path("clips/<int:clip_id>/video.mp4", clips.ClipVideo.as_view()),
    path("judgements/", data.JudgementList.as_view()),
    path("judgements/imports/<int:round_id>/", data.ImportDetail.as_view()),
    path("jobs/", data.JobList.as_view()),
    path("jobs/<int:job_id>/", data.JobDetail.as_view()),
    path("jobs/<int:job_id>/retry/", data.JobRetry.as_view()),
    path("jobs/<int:job_id>/columns/", data.JobColumns.as_view()),
    *(path(f"{kind}/upload/", data.Uploads.as_view(), {"kind": kind}) for kind in TABLE_KINDS),
    *(path(f"{table}.csv", data.Export.as_view(), {"table": table}) for table in EXPORTS),
]

urlpatterns = [
    path("", studies.StudyList.as_view()),
    path("<int:study_id>/", include(study_endpoints)),
]

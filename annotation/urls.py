from django.urls import include, path

from annotation.exports import EXPORTS
from annotation.models import Upload
from annotation.views import activity, clips, jobs, judgements, mapper, studies

study_pages = [
    path("", studies.study_overview, name="study"),
    path("settings/", studies.study_settings, name="study-settings"),
    path("delete/", studies.study_remove, name="study-delete"),
    path("activity/", activity.activity, name="study-activity"),
    path("jobs/", jobs.job_list, name="jobs"),
    path("jobs/dismiss/", activity.job_action, name="jobs-dismiss"),
    path("jobs/<int:job_id>/", activity.job_action, name="job-action"),
    path("jobs/<int:job_id>/columns/", mapper.table_mapper, name="table-mapper"),
    path("clips/", clips.clip_list, name="clips"),
    path("clips/upload/", clips.clip_upload, name="clip-upload"),
    path("clips/<int:clip_id>/", clips.clip_detail, name="clip"),
    path("clips/<int:clip_id>/video.mp4", clips.clip_media, {"kind": "video"}, name="clip-video"),
    path("clips/<int:clip_id>/poster.jpg", clips.clip_media, {"kind": "poster"}, name="clip-poster"),
    path("judgements/", judgements.judgement_overview, name="judgements"),
    path("judgements/upload/", judgements.table_upload, {"kind": Upload.Kind.JUDGEMENTS}, name="judgement-upload"),
    path("judgements/imports/<int:round_id>/delete/", judgements.import_remove, name="import-delete"),
    path("coders/upload/", judgements.table_upload, {"kind": Upload.Kind.CODERS}, name="coder-upload"),
    *(path(f"{table}.csv", judgements.export, {"table": table}, name=f"{table}-csv") for table in EXPORTS),
]

urlpatterns = [
    path("", studies.study_list, name="studies"),
    path("studies/new/", studies.study_new, name="study-new"),
    path("studies/<int:study_id>/", include(study_pages)),
    path("api/studies/", include("annotation.api.urls")),
]

from django.urls import include, path

from annotation.self_report import api, subject_views, views

pages = [
    path("new/", views.round_new, name="self-round-new"),
    path("<int:round_id>/", views.round_detail, name="self-round"),
    path("<int:round_id>/edit/", views.round_edit, name="self-round-edit"),
    path("<int:round_id>/recordings/<int:recording_id>/", views.timeline, name="self-timeline"),
    path("<int:round_id>/self-reports.csv", views.download, name="self-reports-csv"),
    path("<int:round_id>/subjects/<int:subject_id>/<slug:action>/", views.subject_act, name="subject-act"),
]
endpoints = [
    path("", api.SelfRoundNew.as_view()),
    path("<int:round_id>/", api.SelfRoundDetail.as_view()),
    path("<int:round_id>/recordings/<int:recording_id>/", api.Timeline.as_view()),
    path("<int:round_id>/self-reports.csv", api.Download.as_view()),
    path("<int:round_id>/subjects/", api.SubjectList.as_view()),
    path("<int:round_id>/subjects/<int:subject_id>/", api.SubjectDetail.as_view()),
    path("<int:round_id>/subjects/<int:subject_id>/link/", api.SubjectLink.as_view()),
]
urlpatterns = [
    path("studies/<int:study_id>/rounds/self-annotation/", include(pages)),
    path("api/studies/<int:study_id>/rounds/self-annotation/", include(endpoints)),
    path("api/self-annotation/rounds/<slug:code>/join", subject_views.join),
    path("api/self-annotation/sync", subject_views.sync),
    path("api/self-annotation/withdraw", subject_views.withdraw),
    path("api/self-annotation/videos/<str:signature>", subject_views.video, name="self-video"),
]

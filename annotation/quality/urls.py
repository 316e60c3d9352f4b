from django.urls import include, path

from annotation.quality import api, views

pages = [
    path("coders/", views.coder_list, name="coders"),
    path("coders/search/", views.coder_search, name="coder-search"),
    path("coders/<int:coder_id>/", views.coder_detail, name="coder"),
    path("coders/<int:coder_id>/exclude/", views.coder_standing, {"excluded": True}, name="coder-exclude"),
    path("coders/<int:coder_id>/reinstate/", views.coder_standing, {"excluded": False}, name="coder-reinstate"),
    path("coders/<int:coder_id>/erase/", views.coder_remove, name="coder-erase"),
    path("coders/<int:coder_id>/resume-link/", views.coder_resume, name="coder-resume"),
    path("rounds/<int:round_id>/payments.csv", views.payments, name="payments-csv"),
    path("settings/log/", views.study_log, name="study-log"),
]
endpoints = [
    path("coders/", api.CoderList.as_view()),
    path("coders/search/", api.CoderSearch.as_view()),
    path("coders/<int:coder_id>/", api.CoderDetail.as_view()),
    path("coders/<int:coder_id>/exclude/", api.CoderStanding.as_view(), {"excluded": True}),
    path("coders/<int:coder_id>/reinstate/", api.CoderStanding.as_view(), {"excluded": False}),
    path("coders/<int:coder_id>/erase/", api.CoderErase.as_view()),
    path("coders/<int:coder_id>/resume-link/", api.CoderResumeLink.as_view()),
    path("rounds/<int:round_id>/payments.csv", api.Payments.as_view()),
    path("log/", api.Log.as_view()),
]
urlpatterns = [
    path("studies/<int:study_id>/", include(pages)),
    path("api/studies/<int:study_id>/", include(endpoints)),
]

from django.urls import include, path

from annotation.rounds import api, views

pages = [
    path("", views.round_list, name="rounds"),
    path("new/", views.round_new, name="round-new"),
    path("<int:round_id>/", views.round_detail, name="round"),
    path("<int:round_id>/delete/", views.round_delete, name="round-delete"),
    path("<int:round_id>/<slug:action>/", views.round_act, name="round-act"),
]
endpoints = [
    path("", api.RoundList.as_view(), name="api-rounds"),
    path("<int:round_id>/", api.RoundDetail.as_view(), name="api-round"),
    path("<int:round_id>/progress/", api.RoundProgress.as_view(), name="api-round-progress"),
    path("<int:round_id>/open/", api.RoundOpen.as_view(), name="api-round-open"),
    path("<int:round_id>/close/", api.RoundClose.as_view(), name="api-round-close"),
    path("<int:round_id>/add-clips/", api.RoundAddClips.as_view(), name="api-round-add-clips"),
]
urlpatterns = [
    path("studies/<int:study_id>/rounds/", include(pages)),
    path("api/studies/<int:study_id>/rounds/", include(endpoints)),
]

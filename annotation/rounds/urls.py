from django.urls import include, path

from annotation.rounds import api, editor, views

pages = [
    path("", views.round_list, name="rounds"),
    path("new/", editor.round_new, name="round-new"),
    path("preview/", editor.preview, name="round-preview"),
    path("column-values/", editor.column_values, name="round-column-values"),
    path("clip-names/", editor.clip_names, name="round-clip-names"),
    path("<int:round_id>/", views.round_detail, name="round"),
    path("<int:round_id>/edit/", editor.round_edit, name="round-edit"),
    path("<int:round_id>/copy/", views.round_copy, name="round-copy"),
    path("<int:round_id>/recruitment/", views.recruitment, name="round-recruitment"),
    path("<int:round_id>/invitations/", views.invitations, name="round-invitations"),
    path("<int:round_id>/invitations/<int:invitation_id>/revoke/", views.revoke, name="round-revoke"),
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
    path("<int:round_id>/copy/", api.RoundCopy.as_view(), name="api-round-copy"),
    path("<int:round_id>/recruitment/", api.RoundRecruitment.as_view(), name="api-round-recruitment"),
    path("<int:round_id>/invitations/", api.InvitationList.as_view(), name="api-invitations"),
    path("<int:round_id>/invitations/<int:invitation_id>/", api.InvitationDetail.as_view(), name="api-invitation"),
]
urlpatterns = [
    path("studies/<int:study_id>/rounds/", include(pages)),
    path("api/studies/<int:study_id>/rounds/", include(endpoints)),
]

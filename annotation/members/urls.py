from django.urls import include, path

from annotation.members import api, joining, views

pages = [
    path("", views.members, name="members"),
    path("<int:member_id>/", views.member_change, name="member"),
    path("invitations/<int:member_invitation_id>/revoke/", views.invitation_end, name="member-invitation-revoke"),
]
endpoints = [
    path("", api.MemberList.as_view()),
    path("<int:member_id>/", api.MemberDetail.as_view()),
    path("invitations/", api.InvitationList.as_view()),
    path("invitations/<int:member_invitation_id>/", api.InvitationDetail.as_view()),
]
urlpatterns = [
    path("join/<slug:secret>/", joining.join, name="join"),
    path("studies/<int:study_id>/members/", include(pages)),
    path("api/studies/<int:study_id>/members/", include(endpoints)),
]

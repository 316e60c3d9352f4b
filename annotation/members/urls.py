from django.urls import path

from annotation.members import api, views

urlpatterns = [
    path("studies/<int:study_id>/members/", views.members, name="members"),
    path("studies/<int:study_id>/members/<int:member_id>/", views.member_change, name="member"),
    path("api/studies/<int:study_id>/members/", api.MemberList.as_view()),
    path("api/studies/<int:study_id>/members/<int:member_id>/", api.MemberDetail.as_view()),
]

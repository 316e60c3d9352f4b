from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView, acting_user
from annotation.members.services import member_add, member_remove, member_set_role
from annotation.models import Membership, Role
from foundation.addresses import public_address
from foundation.api import validated


class MemberRoleSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.choices)


class MemberSerializer(MemberRoleSerializer):
    id = serializers.IntegerField()
    username = serializers.CharField(source="user.username")


class NewMemberSerializer(MemberRoleSerializer):
    username = serializers.CharField(max_length=150)
    new_account = serializers.BooleanField(default=False, help_text="Make the account. The name must be free.")


class AddedMemberSerializer(MemberSerializer):
    sign_in_link = serializers.URLField(allow_null=True, help_text="For a new account only. It works once.")


class Members(StudyAPIView):
    read_role = write_role = Role.OWNER
    queryset = Membership.objects.none()
    serializer_class = MemberSerializer
    lookup_url_kwarg = "member_id"

    def get_queryset(self) -> QuerySet[Membership]:
        return self.study.memberships.select_related("user")


class MemberList(Members):
    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, study_id: int) -> Response:
        page = self.paginate_queryset(self.get_queryset())
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(request=NewMemberSerializer, responses={201: AddedMemberSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        added, link = member_add(self.study, by=acting_user(request), **validated(NewMemberSerializer, request.data))
        return Response({**MemberSerializer(added).data, "sign_in_link": link and public_address(request, link)}, 201)


class MemberDetail(Members):
    @extend_schema(request=MemberRoleSerializer)
    def put(self, request: Request, study_id: int, member_id: int) -> Response:
        membership = self.get_object()
        member_set_role(membership, by=acting_user(request), **validated(MemberRoleSerializer, request.data))
        return Response(self.get_serializer(membership).data)

    def delete(self, request: Request, study_id: int, member_id: int) -> Response:
        member_remove(self.get_object(), by=acting_user(request))
        return Response(status=204)

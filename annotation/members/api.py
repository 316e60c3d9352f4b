from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import StudyAPIView
from annotation.members.invitations import invitation_create, invitation_revoke, invitations_to
from annotation.members.services import member_remove, member_set_role
from annotation.models import MemberInvitation, Membership, Role
from foundation.accounts.acting import acting_user
from foundation.addresses import public_address
from foundation.api import validated


class MemberRoleSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.choices)


class MemberSerializer(MemberRoleSerializer):
    id = serializers.IntegerField()
    username = serializers.CharField(source="user.username")


class NewMemberInvitationSerializer(MemberRoleSerializer):
    note = serializers.CharField(max_length=100, allow_blank=True, default="", help_text="Who it is for.")


class MemberInvitationSerializer(NewMemberInvitationSerializer):
    id = serializers.IntegerField()
    invited_by = serializers.CharField(source="inviter.user.username")
    expires_at = serializers.DateTimeField()


class MemberInvitationLinkSerializer(MemberInvitationSerializer):
    link = serializers.URLField(help_text="It lets one person in, and is not shown again.")


class Members(StudyAPIView):
    read_role = write_role = Role.OWNER
    queryset = Membership.objects.none()
    serializer_class = MemberSerializer
    lookup_url_kwarg = "member_id"

    def get_queryset(self) -> QuerySet[Membership]:
        return self.study.memberships.select_related("user")


class MemberList(Members, generics.ListAPIView[Membership]):
    """To add a member, make an invitation."""


class MemberDetail(Members):
    @extend_schema(request=MemberRoleSerializer)
    def put(self, request: Request, study_id: int, member_id: int) -> Response:
        membership = self.get_object()
        member_set_role(membership, by=acting_user(request), **validated(MemberRoleSerializer, request.data))
        return Response(self.get_serializer(membership).data)

    def delete(self, request: Request, study_id: int, member_id: int) -> Response:
        member_remove(self.get_object(), by=acting_user(request))
        return Response(status=204)


class Invitations(StudyAPIView):
    read_role = write_role = Role.OWNER
    queryset = MemberInvitation.objects.none()
    serializer_class = MemberInvitationSerializer
    lookup_url_kwarg = "member_invitation_id"

    def get_queryset(self) -> QuerySet[MemberInvitation]:
        return invitations_to(self.study)


class InvitationList(Invitations, generics.ListAPIView[MemberInvitation]):
    """Invitations that are still open."""

    @extend_schema(request=NewMemberInvitationSerializer, responses={201: MemberInvitationLinkSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Make a link that lets one person join in this role, within 7 days."""
        given = validated(NewMemberInvitationSerializer, request.data)
        invitation, path = invitation_create(self.study, by=acting_user(request), **given)
        return Response({**self.get_serializer(invitation).data, "link": public_address(request, path)}, 201)


class InvitationDetail(Invitations):
    def delete(self, request: Request, study_id: int, member_invitation_id: int) -> Response:
        invitation_revoke(self.get_object(), by=acting_user(request))
        return Response(status=204)

from django.db.models import QuerySet
from rest_framework import generics, serializers

from foundation.accounts.acting import acting_user
from foundation.accounts.services import api_token_revoke
from foundation.models import ApiToken


class ApiTokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at", "used_at"]


class Tokens(generics.GenericAPIView[ApiToken]):
    queryset = ApiToken.objects.none()
    serializer_class = ApiTokenSerializer
    lookup_url_kwarg = "token_id"

    def get_queryset(self) -> QuerySet[ApiToken]:
        return acting_user(self.request).api_tokens.all()


class TokenList(Tokens, generics.ListAPIView[ApiToken]):
    """Your tokens. New ones are made on the account page only, so that a leaked token cannot make its successor."""


class TokenDetail(Tokens, generics.DestroyAPIView[ApiToken]):
    """Revoke a token."""

    def perform_destroy(self, instance: ApiToken) -> None:
        api_token_revoke(instance)

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from rest_framework import serializers

from evaluation.models import Share
from foundation.addresses import public_address


def share_address(request: HttpRequest, share: Share) -> str | None:
    return None if share.ended else public_address(request, reverse("shared-report", args=[share.secret]))


class NewShareSerializer(serializers.Serializer[Any]):
    report = serializers.IntegerField(help_text="The `id` of a finished report.")
    name = serializers.CharField(max_length=200, allow_blank=True, default="", help_text="Shown to editors only.")


class ShareSerializer(serializers.ModelSerializer[Share]):
    state = serializers.CharField(help_text="`preparing`, then `open` or `failed`; in the end `revoked` or `erased`.")
    url = serializers.SerializerMethodField()

    class Meta:
        model = Share
        fields = ["id", "name", "state", "url", "as_of", "created_at", "ended_at"]

    def get_url(self, share: Share) -> str | None:
        return share_address(self.context["request"], share)


class FigureSerializer(serializers.Serializer[Any]):
    page = serializers.CharField()
    slug = serializers.CharField()
    title = serializers.CharField()
    how_to_read = serializers.CharField()
    files = serializers.DictField(child=serializers.URLField(), help_text="By format, each of this very report.")

from typing import Any

from rest_framework import serializers

from annotation.models import Coder, CoderQuality, LogEntry
from annotation.quality.flags import FLAGS
from annotation.quality.selectors import SHOWS, SORTS
from annotation.services.coders import MAX_REASON_LENGTH


class CoderQuerySerializer(serializers.Serializer[Any]):
    sort = serializers.ChoiceField([sign + name for name in SORTS for sign in ("", "-")], default="name")
    show = serializers.ChoiceField(list(SHOWS), default="all")
    name = serializers.CharField(required=False, allow_blank=True, max_length=200, help_text="Part of a pseudonym.")
    round = serializers.IntegerField(
        source="round_id", required=False, allow_null=True, min_value=1, max_value=2**63 - 1
    )


class CoderQualitySerializer(serializers.ModelSerializer[CoderQuality]):
    flags = serializers.ListField(child=serializers.ChoiceField(list(FLAGS)), source="flag_names")

    class Meta:
        model = CoderQuality
        exclude = ["id", "coder", "flag_count"]


class CoderSerializer(serializers.ModelSerializer[Coder]):
    attributes = serializers.DictField(child=serializers.CharField())
    quality = CoderQualitySerializer(allow_null=True, help_text="Null until it is first worked out.")

    class Meta:
        model = Coder
        fields = [
            "id",
            "name",
            "round",
            "attributes",
            "answered",
            "failures",
            "finished_at",
            "excluded_at",
            "withdrawn_at",
            "quality",
        ]


class ReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH)


class ErasureSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH, allow_blank=True, default="")


class IdentitySerializer(serializers.Serializer[Any]):
    identity = serializers.CharField(max_length=200, help_text="A whole participant id or invitation name.")


class ResumeLinkSerializer(serializers.Serializer[Any]):
    link = serializers.URLField()


class LogEntrySerializer(serializers.ModelSerializer[LogEntry]):
    user = serializers.CharField(source="who", allow_null=True)

    class Meta:
        model = LogEntry
        fields = ["id", "created_at", "user", "action", "detail", "reason"]

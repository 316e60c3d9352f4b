from typing import Any

from rest_framework import serializers

from annotation.models import Role
from annotation.rounds.links import invitation_link
from annotation.rounds.serializers import StrictSerializer
from annotation.self_report.comparison import OUTCOMES
from annotation.self_report.selectors import SubjectProgress


class SelfRoundSerializer(StrictSerializer):
    """What is left out has its default or, in a change, stays as it is."""

    id = serializers.IntegerField(read_only=True, help_text="The round's.")
    name = serializers.CharField()
    recordings = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        allow_empty=False,
        help_text="Their ids. By default, all that have a video and a subject.",
    )
    emotions = serializers.ListField(child=serializers.CharField(), required=False, help_text="Of the study's labels.")
    interval_s = serializers.IntegerField(required=False)
    question = serializers.CharField(required=False)
    low = serializers.IntegerField(required=False)
    high = serializers.IntegerField(required=False)
    low_anchor = serializers.CharField(required=False)
    high_anchor = serializers.CharField(required=False)
    consent = serializers.CharField(required=False)
    instructions = serializers.CharField(required=False)


class SubjectRecordingSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    rated = serializers.IntegerField()
    intervals = serializers.IntegerField()
    reassigned = serializers.BooleanField(help_text="It now names another subject, so this one cannot see it.")


class SubjectSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="subject.pk")
    name = serializers.CharField(source="subject.name")
    state = serializers.CharField(help_text="One of: not started, started, finished, erased.")
    consent_text = serializers.CharField(source="subject.consent_text")
    consented_at = serializers.DateTimeField(source="subject.consented_at", allow_null=True)
    link = serializers.SerializerMethodField(help_text="Null for viewers, and once it is revoked.")
    recordings = SubjectRecordingSerializer(many=True)

    def get_link(self, progress: SubjectProgress) -> str | None:
        invitation = progress.subject.invitation
        if invitation is None or self.context["role"] < Role.EDITOR:
            return None
        return invitation_link(self.context["request"], invitation)


class SubjectLinkSerializer(serializers.Serializer[Any]):
    link = serializers.CharField()


class RatedIntervalSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    begin_s = serializers.FloatField()
    end_s = serializers.FloatField()
    ratings = serializers.DictField(child=serializers.IntegerField(), allow_null=True)
    text = serializers.CharField()
    rated_at = serializers.DateTimeField(allow_null=True)
    strongest = serializers.ListField(child=serializers.CharField(), help_text="Empty if all have the lowest rating.")
    clips = serializers.ListField(child=serializers.CharField(), help_text="The judged clips that overlap it.")
    observed = serializers.DictField(child=serializers.IntegerField(), help_text="Their usable judgements, by label.")
    commonest = serializers.ListField(child=serializers.CharField())
    outcome = serializers.CharField(allow_null=True, help_text=f"One of: {', '.join(OUTCOMES)}.")

from typing import Any

from rest_framework import serializers

from annotation.models import Role, Round
from annotation.protocol import OTHER_TEXT_CHOICES
from annotation.rounds.links import coding_link


class ProtocolLabelSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="One of the study's labels.")
    text = serializers.CharField(help_text="What coders read.")


class ProtocolScaleSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="One of the study's scales, with the same range.")
    question = serializers.CharField()
    low = serializers.IntegerField()
    high = serializers.IntegerField()
    low_anchor = serializers.CharField(required=False, allow_blank=True)
    high_anchor = serializers.CharField(required=False, allow_blank=True)


class ProtocolSerializer(serializers.Serializer[Any]):
    """What is left out comes from the study's scheme and preset."""

    labels = ProtocolLabelSerializer(many=True, required=False)
    escape = serializers.CharField(required=False, allow_blank=True)
    scales = ProtocolScaleSerializer(many=True, required=False)
    question = serializers.CharField(required=False)
    consent = serializers.CharField(required=False)
    instructions = serializers.CharField(required=False)
    quota = serializers.IntegerField(required=False, allow_null=True, help_text="Null: every coder sees every clip.")
    clips_per_coder = serializers.IntegerField(required=False, allow_null=True)
    break_every = serializers.IntegerField(required=False, allow_null=True)
    sound = serializers.BooleanField(required=False)
    fixation_ms = serializers.IntegerField(required=False)
    early_answers = serializers.BooleanField(required=False)
    play_once = serializers.BooleanField(required=False)
    shuffle_labels = serializers.BooleanField(required=False)
    other_text = serializers.ChoiceField(OTHER_TEXT_CHOICES, required=False)
    ask_mixed = serializers.BooleanField(required=False)
    secondary_label = serializers.BooleanField(required=False)

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt setting that was passed over would run the round under another protocol than was meant.
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise serializers.ValidationError({name: ["A protocol has no such setting."] for name in unknown})
        return super().to_internal_value(data)


class NewRoundSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    conditions = serializers.ListField(
        child=serializers.CharField(), default=list, max_length=1_000, help_text="Empty: every clip that has a video."
    )
    protocol = ProtocolSerializer(default=dict)


class RoundSerializer(serializers.ModelSerializer[Round]):
    conditions = serializers.ListField(child=serializers.CharField(), read_only=True)
    protocol = ProtocolSerializer(read_only=True)
    link = serializers.SerializerMethodField(help_text="The coding link. Null for viewers and for imported rounds.")

    class Meta:
        model = Round
        fields = ["id", "name", "state", "conditions", "protocol", "link", "created_at"]
        read_only_fields = fields

    def get_link(self, round_: Round) -> str | None:
        if round_.state == Round.State.IMPORTED or self.context["role"] < Role.EDITOR:
            return None
        return coding_link(self.context["request"], round_)


class RoundProgressSerializer(serializers.Serializer[Any]):
    clips = serializers.IntegerField()
    clips_complete = serializers.IntegerField(allow_null=True)
    judgements = serializers.IntegerField(help_text="The usable ones.")
    judgements_wanted = serializers.IntegerField(allow_null=True)
    not_counted = serializers.IntegerField(help_text="Surplus judgements, and those of excluded coders.")
    coders = serializers.IntegerField()
    coders_active = serializers.IntegerField()
    coders_finished = serializers.IntegerField()
    playback_failures = serializers.IntegerField()

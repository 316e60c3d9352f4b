from typing import Any

from rest_framework import serializers

from annotation.models import Invitation, Role, Round
from annotation.presets import PRESETS
from annotation.rounds.links import coding_link, invitation_link
from annotation.rounds.protocol import OTHER_TEXT_CHOICES
from annotation.rounds.protocol_parts import QUESTION_KINDS
from annotation.rounds.recruitment import SERVICES
from annotation.services.recruitment import MAX_INVITATIONS

MAX_CRITERIA = 10


class StrictSerializer(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        # A misspelt setting that was passed over would run the round in another way than was meant.
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise serializers.ValidationError({name: ["There is no such setting."] for name in unknown})
        return super().to_internal_value(data)


class ProtocolLabelSerializer(StrictSerializer):
    name = serializers.CharField(help_text="As it is stored. The study gains it, if new.")
    text = serializers.CharField(help_text="What coders read.")


class ProtocolScaleSerializer(StrictSerializer):
    name = serializers.CharField(help_text="Its column name. The study gains it, if new.")
    question = serializers.CharField()
    low = serializers.IntegerField()
    high = serializers.IntegerField()
    low_anchor = serializers.CharField(required=False, allow_blank=True)
    high_anchor = serializers.CharField(required=False, allow_blank=True)


class ProtocolQuestionSerializer(StrictSerializer):
    name = serializers.CharField(help_text="Its column in the coder table.")
    text = serializers.CharField()
    kind = serializers.CharField(required=False, help_text=f"One of {', '.join(QUESTION_KINDS)}.")
    choices = serializers.ListField(child=serializers.CharField(), required=False)


class KnownAnswerSerializer(StrictSerializer):
    clip = serializers.CharField(help_text="The name of a clip that has a video.")
    label = serializers.CharField(help_text="The right one.")  # type: ignore[assignment]


class PracticeClipSerializer(KnownAnswerSerializer):
    feedback = serializers.CharField(required=False, allow_blank=True)


class ProtocolSerializer(StrictSerializer):
    """What is left out comes from the preset or, in a change, stays as it is."""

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
    questions = ProtocolQuestionSerializer(many=True, required=False)
    word_list = serializers.CharField(required=False, allow_blank=True)
    playback_check = serializers.BooleanField(required=False)
    practice = PracticeClipSerializer(many=True, required=False)
    known_answers = KnownAnswerSerializer(many=True, required=False)
    completion = serializers.CharField(required=False)
    language = serializers.CharField(required=False, help_text="A tag such as de or pt-BR.")
    direction = serializers.ChoiceField(("ltr", "rtl"), required=False)
    words = serializers.DictField(child=serializers.CharField(), required=False, help_text="The page's own, by key.")


class CriterionSerializer(StrictSerializer):
    column = serializers.CharField(help_text="A column of the clip table, or `clip` for the name.")
    values = serializers.ListField(child=serializers.CharField())


def _selection(**options: Any) -> serializers.ListField:
    help_text = "A clip must meet each of these. Empty: every clip that has a video."
    return serializers.ListField(child=CriterionSerializer(), max_length=MAX_CRITERIA, help_text=help_text, **options)


class NewRoundSerializer(StrictSerializer):
    name = serializers.CharField()
    preset = serializers.CharField(
        required=False, help_text=f"One of {', '.join(PRESETS)}. Without it: the study's labels, scales and preset."
    )
    selection = _selection(required=False)
    protocol = ProtocolSerializer(required=False)


class RoundChangeSerializer(StrictSerializer):
    name = serializers.CharField(required=False)
    selection = _selection(required=False)
    protocol = ProtocolSerializer(required=False)
    restart_coders = serializers.BooleanField(
        required=False, help_text="Confirms that coders who have joined, but judged nothing, start again."
    )


class RecruitmentSerializer(StrictSerializer):
    service = serializers.ChoiceField(list(SERVICES), required=False)
    id_parameter = serializers.CharField(required=False, allow_blank=True, help_text="Empty: the service's usual one.")
    completion_code = serializers.CharField(required=False, allow_blank=True)
    completion_url = serializers.CharField(required=False, allow_blank=True, help_text="May hold {id} and {code}.")
    incomplete_code = serializers.CharField(required=False, allow_blank=True, help_text="For an early end.")
    incomplete_url = serializers.CharField(required=False, allow_blank=True)
    max_coders = serializers.IntegerField(required=False, allow_null=True)
    invitation_only = serializers.BooleanField(required=False)
    link = serializers.CharField(read_only=True, help_text="The link to paste into the service.")


class NewInvitationsSerializer(StrictSerializer):
    names = serializers.ListField(child=serializers.CharField(), max_length=MAX_INVITATIONS)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    link = serializers.SerializerMethodField()
    coder = serializers.CharField(source="coder.name", allow_null=True, help_text="Their pseudonym, once it is used.")

    class Meta:
        model = Invitation
        fields = ["id", "name", "link", "coder", "created_at"]

    def get_link(self, invitation: Invitation) -> str:
        return invitation_link(self.context["request"], invitation)


class RoundSerializer(serializers.ModelSerializer[Round]):
    kind = serializers.CharField(read_only=True, help_text="`coding` or `self-annotation`.")
    selection = _selection(read_only=True)
    protocol = ProtocolSerializer(read_only=True)
    link = serializers.SerializerMethodField(
        help_text="The coding link. Null for viewers, imports and self-annotation."
    )

    class Meta:
        model = Round
        fields = ["id", "name", "kind", "state", "selection", "protocol", "link", "created_at"]
        read_only_fields = fields

    def get_link(self, round_: Round) -> str | None:
        if round_.state == Round.State.IMPORTED or round_.is_self_annotation or self.context["role"] < Role.EDITOR:
            return None
        return coding_link(self.context["request"], round_)


class CoverageBarSerializer(serializers.Serializer[Any]):
    low = serializers.IntegerField()
    high = serializers.IntegerField()
    clips = serializers.IntegerField(help_text="Those with `low` to `high` usable judgements.")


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
    coverage = CoverageBarSerializer(many=True)
    per_minute = serializers.FloatField(allow_null=True, help_text="Judgements, over at most the last ten minutes.")
    expected_finish = serializers.DateTimeField(allow_null=True, help_text="Without a quota, of the coders at work.")

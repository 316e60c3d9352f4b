from django.db import models

from annotation.models.studies import Study
from foundation.secrets import new_secret


class RoundState(models.TextChoices):
    DRAFT = "draft"
    OPEN = "open"
    CLOSED = "closed"
    IMPORTED = "imported"  # gathered elsewhere: it has judgements, but no protocol and never opens


class RoundKind(models.TextChoices):
    CODING = "coding"
    SELF_ANNOTATION = "self-annotation"  # it has subjects and self-reports, in place of coders and judgements


class Round(models.Model):
    State = RoundState
    Kind = RoundKind

    study = models.ForeignKey(Study, models.CASCADE, related_name="rounds")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=20, choices=RoundKind, default=RoundKind.CODING)
    state = models.CharField(max_length=10, choices=RoundState, default=RoundState.DRAFT)
    protocol = models.JSONField(default=dict)
    selection = models.JSONField(default=list, help_text="It takes the clips that meet every `Criterion` here.")
    clip_count = models.PositiveIntegerField(default=0, help_text="How many clips it had when it last took some in.")
    code = models.CharField(max_length=40, unique=True, default=new_secret, help_text="The secret in the coding link.")
    created_at = models.DateTimeField(auto_now_add=True)

    # These are no part of the protocol, and can change after there are judgements.
    max_coders = models.PositiveIntegerField(null=True, help_text="Excluded and lapsed coders do not count.")
    invitation_only = models.BooleanField(default=False, help_text="Starts as `Preset.invitation_only`.")
    recruitment = models.JSONField(default=dict, help_text="`Recruitment.checked(settings).to_json()`")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="round_name_once")]

    @property
    def is_self_annotation(self) -> bool:
        return self.kind == RoundKind.SELF_ANNOTATION

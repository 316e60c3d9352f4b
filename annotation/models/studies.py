from django.conf import settings
from django.db import models


class Study(models.Model):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=5_000)
    preset = models.CharField(max_length=40, help_text="The protocol that a new round starts from.")
    labels = models.JSONField(help_text="The scored labels, in order.")
    escape = models.CharField(max_length=60, blank=True, help_text="The label for “none of these”. It is never scored.")
    scales = models.JSONField(default=list, help_text="Rating scales, each as the fields of `annotation.scheme.Scale`.")
    column_order = models.JSONField(
        default=dict, help_text="For `clips` and `coders`, the names of their own columns, as first uploaded."
    )
    simulated = models.BooleanField(default=False)
    revision = models.PositiveBigIntegerField(
        default=0, help_text="Counts changes to a report's inputs, but for coders' own answers."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def scope(self) -> str:
        """Names this study's jobs, and its folder in storage."""
        return f"studies/{self.pk}"

    @property
    def all_labels(self) -> list[str]:
        return [*self.labels, self.escape] if self.escape else list(self.labels)


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 1
    EDITOR = 2
    OWNER = 3


class Membership(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="member_once")]


class MemberInvitation(models.Model):
    """A link that makes one person a member. It goes when it is used, or when its maker stops being an owner."""

    inviter = models.ForeignKey(Membership, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    note = models.CharField(max_length=100, blank=True, help_text="Who it is for. Only owners see it.")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

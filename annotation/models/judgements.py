from django.db import models

from annotation.models.clips import Clip
from annotation.models.coders import Coder
from annotation.models.rounds import Round


class JudgementQuerySet(models.QuerySet["Judgement"]):
    def usable(self) -> "JudgementQuerySet":
        """Those that count in a report."""
        return self.filter(surplus=False, coder__excluded_at=None)


class Judgement(models.Model):
    """A trial's answers and timings. Times are milliseconds from the clip's first frame."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="judgements")
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="judgements")
    coder = models.ForeignKey(Coder, models.CASCADE, related_name="judgements", db_index=False)
    label = models.CharField(max_length=60)
    secondary_label = models.CharField(max_length=60, blank=True)
    other_text = models.TextField(blank=True)
    mixed = models.BooleanField(null=True, help_text="Whether the coder saw more than one emotion.")
    ratings = models.JSONField(default=dict, help_text="A number for each scale's name.")

    decision_ms = models.FloatField(null=True, help_text="Until the final choice of label.")
    first_choice_ms = models.FloatField(null=True)
    clip_end_ms = models.FloatField(null=True)
    submit_ms = models.FloatField(null=True)
    hidden_ms = models.FloatField(null=True)
    replays = models.PositiveIntegerField(null=True)
    dropped_frames = models.PositiveIntegerField(null=True)
    stalls = models.PositiveIntegerField(null=True)
    timing_flags = models.CharField(
        max_length=200, blank=True, help_text="Why the times cannot be trusted, space-separated."
    )

    surplus = models.BooleanField(
        default=False, help_text="It came after the clip's quota was filled. Kept, but not counted."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = JudgementQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["coder", "clip", "round"], name="judged_once")]
        indexes = [models.Index(fields=["round", "label"], condition=~models.Q(other_text=""), name="free_text")]

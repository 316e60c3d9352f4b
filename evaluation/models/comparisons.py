from django.db import models

from evaluation.models.runs import Run


class Comparison(models.Model):
    """Two runs of one classifier, side by side. A job fills it, and again when the study has changed."""

    first_run = models.ForeignKey(Run, models.CASCADE, related_name="+", db_index=False)
    second_run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    job = models.ForeignKey("foundation.Job", models.SET_NULL, null=True, related_name="+")
    revision = models.PositiveBigIntegerField(null=True, help_text="The study's, for which the figures hold.")
    majority_as_of = models.DateTimeField(null=True, help_text="Of the report whose majority labels count as right.")
    first = models.JSONField(default=dict, help_text="The first run's accuracy: `value`, `low`, `high` and `p`.")
    second = models.JSONField(default=dict)
    difference = models.JSONField(default=dict, help_text="The second less the first, with the paired test.")
    put_right = models.PositiveIntegerField(default=0)
    put_wrong = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first_run", "second_run"], name="compared_once")]

    @property
    def reference(self) -> str:
        return "majority" if self.majority_as_of else "intended"


class ChangedAnswer(models.Model):
    """A clip on which the two runs differ. A missing label is empty."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="changed")
    clip = models.CharField(max_length=500)
    reference = models.TextField(blank=True)
    first = models.TextField(blank=True)
    second = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

from typing import Any

from django.conf import settings
from django.db import models

from annotation.models import Clip, Study
from foundation.models import Job


class Classifier(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="classifiers", db_index=False)
    name = models.CharField(max_length=200)
    colour_slot = models.PositiveIntegerField(help_text="Its place in the palette, kept for as long as it exists.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="classifier_name_once")]

    def next_precedence(self) -> int:
        return (self.runs.aggregate(top=models.Max("precedence"))["top"] or 0) + 1


class OutputUploadState(models.TextChoices):
    RECEIVING = "receiving"
    READING = "reading"
    READY = "ready"
    NEEDS_SCALE = "needs_scale"
    NEEDS_COLUMNS = "needs_columns"
    REFUSED = "refused"
    UNCHANGED = "unchanged"
    READ = "read"


class OutputUpload(models.Model):
    """Files that were sent together. They are kept whole, to be read again when the clips or labels change."""

    State = OutputUploadState
    WAITING = (State.READY, State.NEEDS_SCALE, State.NEEDS_COLUMNS, State.REFUSED, State.UNCHANGED)
    CHOICES = ("classifier", "scale", "preset", "columns", "label_map")  # how the files are to be read

    study = models.ForeignKey(Study, models.CASCADE, related_name="output_uploads")
    state = models.CharField(max_length=16, choices=OutputUploadState, default=OutputUploadState.RECEIVING)
    title = models.TextField(blank=True)
    files = models.JSONField(default=list, help_text="Each with its `name`, its `file` in storage and its `digest`.")
    digest = models.CharField(max_length=64, blank=True, help_text="Of all the files' names and contents.")
    classifier = models.CharField(max_length=200, blank=True, help_text="For files that do not name theirs.")
    scale = models.CharField(max_length=20, blank=True)
    preset = models.CharField(max_length=20, blank=True)
    columns = models.JSONField(default=dict, help_text="{role: column, or null}, as far as stated.")
    label_map = models.JSONField(default=dict, help_text="{name in the files: label, or null}, as far as stated.")
    changed = models.BooleanField(default=False, help_text="Its choices are settled, so no remembered ones apply.")
    confirmed = models.BooleanField(default=False, help_text="What is read counts.")
    understood = models.JSONField(default=list, help_text="A summary for each classifier, from when it was uploaded.")
    table = models.JSONField(null=True, help_text="The columns and first rows of a table in no known format.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    job = models.OneToOneField("foundation.Job", models.SET_NULL, null=True, related_name="output_upload")
    problem = models.TextField(blank=True, help_text="Why the files could not be read, at first or again.")
    basis = models.CharField(max_length=64, blank=True, help_text="A digest of the clips and labels last read against.")
    revision = models.PositiveBigIntegerField(default=0, help_text="The study's, when `basis` was last found to hold.")
    frames_file = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def choices(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.CHOICES}

    @property
    def stalled(self) -> bool:
        """Its job broke down without a word about the files."""
        return self.state == OutputUploadState.READING and (self.job is None or self.job.state == Job.State.FAILED)


class RunQuerySet(models.QuerySet["Run"]):
    def with_counts(self) -> "RunQuerySet":
        """`counts` is true for the run of each classifier that was added or chosen last."""
        others = Run.objects.filter(classifier=models.OuterRef("classifier"))
        return self.annotate(counts=~models.Exists(others.filter(precedence__gt=models.OuterRef("precedence"))))


class Run(models.Model):
    """One classifier's part of one upload."""

    classifier = models.ForeignKey(Classifier, models.CASCADE, related_name="runs", db_index=False)
    upload = models.ForeignKey(OutputUpload, models.CASCADE, related_name="runs")
    summary = models.JSONField(help_text="What was understood: format, scale, label mapping and matched clips.")
    precedence = models.PositiveIntegerField(default=0, help_text="A classifier's highest counts.")

    objects = RunQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["classifier", "upload"], name="run_once")]


class Score(models.Model):
    """A run's answer for one clip under one pooling."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="scores")
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="scores")
    pooling = models.CharField(max_length=10, blank=True, help_text="Empty for an answer that was uploaded per clip.")
    label = models.TextField()
    confidence = models.FloatField(null=True)
    shares = models.JSONField(default=dict, help_text="Each scored label's share, where the run has scores.")
    frames = models.PositiveBigIntegerField(null=True)
    frames_with_face = models.PositiveBigIntegerField(null=True)
    several_faces = models.PositiveBigIntegerField(null=True)
    frames_offset = models.PositiveBigIntegerField(null=True, help_text="Where they begin in the upload's frames file.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "pooling", "clip"], name="scored_once")]

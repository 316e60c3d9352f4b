from django.db import models

from annotation.models import Clip, Study


class Classifier(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="classifiers", db_index=False)
    name = models.CharField(max_length=200)
    colour_slot = models.PositiveIntegerField(help_text="Its place in the palette, kept for as long as it exists.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="classifier_name_once")]


class OutputUploadState(models.TextChoices):
    RECEIVING = "receiving"
    READING = "reading"
    NEEDS_SCALE = "needs_scale"
    REFUSED = "refused"
    UNCHANGED = "unchanged"
    READ = "read"


class OutputUpload(models.Model):
    """Files that were sent together. They are kept whole, to be read again when the clips or labels change."""

    State = OutputUploadState

    study = models.ForeignKey(Study, models.CASCADE, related_name="output_uploads")
    state = models.CharField(max_length=12, choices=OutputUploadState, default=OutputUploadState.RECEIVING)
    title = models.TextField(blank=True)
    files = models.JSONField(default=list, help_text="Each with its `name`, its `file` in storage and its `digest`.")
    digest = models.CharField(max_length=64, blank=True, help_text="Of all the files' names and contents.")
    classifier = models.CharField(max_length=200, blank=True, help_text="For files that do not name theirs.")
    scale = models.CharField(max_length=20, blank=True)
    job = models.OneToOneField("foundation.Job", models.SET_NULL, null=True, related_name="output_upload")
    problem = models.TextField(blank=True, help_text="Why the files could not be read, at first or again.")
    basis = models.CharField(max_length=64, blank=True, help_text="A digest of the clips and labels last read against.")
    revision = models.PositiveBigIntegerField(default=0, help_text="The study's, when `basis` was last found to hold.")
    frames_file = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class RunQuerySet(models.QuerySet["Run"]):
    def with_counts(self) -> "RunQuerySet":
        """`counts` is true for each classifier's latest run."""
        later = Run.objects.filter(classifier=models.OuterRef("classifier"), upload__gt=models.OuterRef("upload"))
        return self.annotate(counts=~models.Exists(later))


class Run(models.Model):
    """One classifier's part of one upload."""

    classifier = models.ForeignKey(Classifier, models.CASCADE, related_name="runs", db_index=False)
    upload = models.ForeignKey(OutputUpload, models.CASCADE, related_name="runs")
    summary = models.JSONField(help_text="What was understood: format, scale, label mapping and matched clips.")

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

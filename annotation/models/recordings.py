from django.conf import settings
from django.db import models

from annotation.models.studies import Study


class Recording(models.Model):
    """A long video to cut clips from. Its times are seconds from its first frame."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="recordings", db_index=False)
    name = models.CharField(max_length=200)
    subject = models.CharField(max_length=200, blank=True)
    task = models.CharField(max_length=200, blank=True)

    # Names in storage, empty until the video is converted.
    video = models.CharField(max_length=200, blank=True)
    poster = models.CharField(max_length=200, blank=True)
    frame_times = models.CharField(
        max_length=200, blank=True, help_text="When each frame starts: little-endian float64."
    )
    thumbnails = models.JSONField(
        default=dict, help_text="`sheets` (names in storage), `every_s`, `width`, `height`, `columns`, `rows`."
    )
    duration_s = models.FloatField(null=True)
    width = models.PositiveIntegerField(null=True)
    height = models.PositiveIntegerField(null=True)
    frame_rate = models.FloatField(null=True)

    screen_video = models.CharField(max_length=200, blank=True, help_text="A second video, such as a screen capture.")
    screen_offset_s = models.FloatField(default=0, help_text="The second video's time at the recording's first frame.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="recording_name_once")]


class LayerKind(models.TextChoices):
    OWN = "own"  # one segmenter's, made blind to the others
    IMPORTED = "imported"
    FINAL = "final"  # the set that is cut


class Layer(models.Model):
    Kind = LayerKind

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="layers")
    kind = models.CharField(max_length=10, choices=LayerKind)
    name = models.CharField(max_length=200)
    segmenter = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="layers")
    version = models.PositiveIntegerField(
        default=0, help_text="Counts saves. A save names the version that it changes."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["recording", "segmenter"], condition=models.Q(kind="own"), name="one_own_layer"
            ),
            models.UniqueConstraint(fields=["recording"], condition=models.Q(kind="final"), name="one_final_layer"),
        ]


class Segment(models.Model):
    """The frames that start in [begin, end)."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="segments")
    begin_s = models.FloatField()
    end_s = models.FloatField()
    label = models.CharField(max_length=200, blank=True)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["begin_s", "end_s", "id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(begin_s__gte=0, end_s__gt=models.F("begin_s")), name="segment_runs_forwards"
            )
        ]

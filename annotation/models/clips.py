from typing import Any

from django.db import models

from annotation.models.recordings import Recording
from annotation.models.studies import Study
from annotation.names import clip_key


class Clip(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="clips")
    name = models.CharField(max_length=500)
    key = models.CharField(
        max_length=500, default="", help_text="`annotation.names.clip_key` of the name, to find it by."
    )
    emotion = models.CharField("intended label", max_length=60, blank=True)
    condition = models.CharField(max_length=200, blank=True)
    subject = models.CharField(max_length=200, blank=True)
    columns = models.JSONField(default=dict, help_text="The clip table's other columns, as text.")

    # Names in storage. All are empty for a clip without a video.
    video = models.CharField(max_length=200, blank=True)
    silent_video = models.CharField(
        max_length=200, blank=True, help_text="The same as `video` where that has no sound."
    )
    poster = models.CharField(max_length=200, blank=True)
    source_digest = models.CharField(
        max_length=64, blank=True, help_text="SHA-256 of the file that the video was made from."
    )
    duration_s = models.FloatField(null=True)
    width = models.PositiveIntegerField(null=True)
    height = models.PositiveIntegerField(null=True)
    frame_rate = models.FloatField(null=True)

    # For a clip that was cut here: where from, in the recording's seconds, and the clip that it was split out of.
    recording = models.ForeignKey(Recording, models.SET_NULL, null=True, related_name="clips")
    begin_s = models.FloatField(null=True)
    end_s = models.FloatField(null=True)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="parts")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="clip_name_once")]
        indexes = [models.Index(fields=["study", "key"], name="clip_key")]

    def save(self, *arguments: Any, **keywords: Any) -> None:
        self.key = clip_key(self.name)
        super().save(*arguments, **keywords)

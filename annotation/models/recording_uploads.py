from django.db import models
from django.utils import timezone

from annotation.models.recordings import Recording
from annotation.models.studies import Study


class RecordingUpload(models.Model):
    """A long video on its way in. The transaction that stores the converted video deletes this row."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="recording_uploads")
    file_name = models.CharField(max_length=500)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64, blank=True)
    received = models.PositiveBigIntegerField(default=0, help_text="Bytes stored, and so the next chunk's offset.")
    touched_at = models.DateTimeField(default=timezone.now)
    job = models.OneToOneField("foundation.Job", models.SET_NULL, null=True, related_name="+")

    # For a new recording.
    name = models.CharField(max_length=200, blank=True, help_text="The recording's. By default, the file's.")
    subject = models.CharField(max_length=200, blank=True)
    task = models.CharField(max_length=200, blank=True)

    # For a recording's second video.
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="uploads")
    screen_offset_s = models.FloatField(default=0, help_text="The second video's time at the recording's first frame.")

    @property
    def folder(self) -> str:
        return f"{self.study.scope}/recording-uploads/{self.pk}"


class RecordingChunk(models.Model):
    upload = models.ForeignKey(RecordingUpload, models.CASCADE, related_name="chunks", db_index=False)
    offset = models.PositiveBigIntegerField()
    size = models.PositiveIntegerField()
    crc32 = models.PositiveBigIntegerField()
    file = models.CharField(max_length=200)

    class Meta:
        ordering = ["offset"]
        constraints = [models.UniqueConstraint(fields=["upload", "offset"], name="chunk_once")]

from typing import TypeAlias

from django.conf import settings
from django.db import models

from annotation.models.studies import Study


class UploadKind(models.TextChoices):
    VIDEO = "video"
    ARCHIVE = "archive"
    CLIPS = "clips"
    JUDGEMENTS = "judgements"
    CODERS = "coders"


class Upload(models.Model):
    """A file that waits for its job. The transaction that imports it deletes this row, so it counts once."""

    Kind: TypeAlias = UploadKind

    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    kind = models.CharField(max_length=12, choices=UploadKind)
    name = models.TextField()
    file = models.CharField(max_length=200)
    options = models.JSONField(default=dict)
    job = models.OneToOneField("foundation.Job", models.CASCADE, null=True, related_name="upload")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    question = models.JSONField(null=True, help_text="For the column mapper: a table's columns and first rows.")

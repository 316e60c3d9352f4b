from datetime import datetime, timedelta

from django.conf import settings
from django.db import models

from annotation.models import Study
from foundation.models import Job

KEPT_FOR = timedelta(days=7)


class StudyArchive(models.Model):
    """A study's newest archive. Until its job has finished it has no file."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="archive")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    file = models.CharField(max_length=200, blank=True)
    size = models.PositiveBigIntegerField(null=True)
    as_of = models.DateTimeField(null=True, help_text="When the study's data were read.")
    unfinished_uploads = models.PositiveIntegerField(default=0, help_text="They are not in it.")
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def folder(self) -> str:
        return f"{self.study.scope}/archives/{self.pk}"

    @property
    def expires_at(self) -> datetime:
        return self.created_at + KEPT_FOR

    @property
    def state(self) -> str:
        return "ready" if self.file else _state_of(self.job)


class StudyImport(models.Model):
    """An archive on its way in. Its study has no member, and so is hidden, until it is `finished`."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="study_imports")
    name = models.CharField(max_length=500, help_text="The file's.")
    file = models.CharField(max_length=200, blank=True, help_text="Empty where a command reads it in place.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="+")
    finished = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def folder(self) -> str:
        return f"imports/{self.pk}"

    @property
    def state(self) -> str:
        return "ready" if self.finished else _state_of(self.job)


def _state_of(job: Job | None) -> str:
    return "working" if job and job.state in Job.UNFINISHED else "failed"

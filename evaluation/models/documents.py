from typing import TypeAlias

from django.conf import settings
from django.db import models

from annotation.models import Study
from evaluation.models.reports import Report
from foundation.models import Job
from foundation.secrets import new_secret


class Written(models.Model):
    """A report as HTML. Until its job has finished it has no file."""

    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    file = models.CharField(max_length=200, blank=True)

    class Meta:
        abstract = True

    @property
    def failed(self) -> bool:
        return not self.file and (self.job is None or self.job.state == Job.State.FAILED)


class Document(Written):
    """The copy that members download. It goes when its report does."""

    report = models.OneToOneField(Report, models.CASCADE, related_name="document")


class ShareEnding(models.TextChoices):
    REVOKED = "revoked"
    ERASED = "erased"


class Share(Written):
    """A copy without clips and coders, which anyone with its link may read. It outlives its report."""

    Ending: TypeAlias = ShareEnding

    study = models.ForeignKey(Study, models.CASCADE, related_name="shares")
    report = models.ForeignKey(Report, models.SET_NULL, null=True, related_name="+")
    secret = models.CharField(max_length=64, unique=True, default=new_secret)
    name = models.CharField(max_length=200, blank=True)
    as_of = models.DateTimeField(null=True, help_text="When the study's data were read.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    ended = models.CharField(max_length=10, choices=ShareEnding, blank=True)
    ended_at = models.DateTimeField(null=True)

    @property
    def state(self) -> str:
        return self.ended or ("open" if self.file else "failed" if self.failed else "preparing")

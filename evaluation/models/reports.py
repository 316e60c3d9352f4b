from django.db import models

from annotation.models import Study


class Report(models.Model):
    """The frozen result of one evaluation. Until its job has finished it has no file."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="reports")
    key = models.CharField(max_length=64, help_text="The same for reports of the same options.")
    options = models.JSONField(help_text="What was asked for, as `ReportOptions` validates it.")
    job = models.OneToOneField("foundation.Job", models.CASCADE, null=True, related_name="report")
    inputs_version = models.CharField(max_length=50, help_text="The state of the study that it describes.")
    settings = models.JSONField(default=dict, help_text="Every choice behind the figures, the seed among them.")
    fingerprint = models.CharField(max_length=64, blank=True, help_text="SHA-256 of the tables that were evaluated.")
    file = models.CharField(max_length=200, blank=True)
    as_of = models.DateTimeField(null=True, help_text="When the study's data were read.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "key"], condition=models.Q(file=""), name="one_pending_report")
        ]

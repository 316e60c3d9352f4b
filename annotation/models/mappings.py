from django.conf import settings
from django.db import models

from annotation.models.studies import Study


class ColumnMapping(models.Model):
    """What a researcher confirmed about tables with one header."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="column_mappings", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="column_mappings")
    kind = models.CharField(max_length=12, help_text="What the table holds: judgements, outputs and so on.")
    header = models.CharField(max_length=64, help_text="SHA-256 of the column names.")
    choices = models.JSONField(help_text="Options for the table's reader.")
    confirmed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "kind", "header"], name="mapping_once")]

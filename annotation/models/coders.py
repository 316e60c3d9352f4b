from django.db import models

from annotation.models.rounds import Round
from annotation.models.studies import Study


class Coder(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="coders", db_index=False)
    round = models.ForeignKey(
        Round,
        models.CASCADE,
        null=True,
        related_name="coders",
        help_text="The round that they joined. Imported coders have none.",
    )
    name = models.CharField(max_length=200, help_text="A pseudonym, or the name in an imported table.")
    attributes = models.JSONField(default=dict)
    answered = models.PositiveIntegerField(
        default=0, help_text="Their stored judgements, counted in the transaction that stores each."
    )
    excluded_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="coder_name_once")]

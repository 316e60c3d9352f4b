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

    # The rest is empty for imported coders.
    token_digest = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001 - unique, but for none
    consent_text = models.TextField(blank=True)
    consented_at = models.DateTimeField(null=True)
    label_order = models.JSONField(default=list, help_text="The labels as this coder sees them, where shuffled.")
    dealt = models.PositiveIntegerField(default=0, help_text="The number of their newest trial.")
    failures = models.PositiveIntegerField(default=0, help_text="How often a clip did not play for them.")
    seen_at = models.DateTimeField(null=True, help_text="Their last sign of life, from which their holds expire.")
    finished_at = models.DateTimeField(null=True)
    participant_id = models.CharField(
        max_length=100, blank=True, help_text="From the recruitment service. It belongs in the payment list alone."
    )
    withdrawn_at = models.DateTimeField(null=True, help_text="Set when they ask to be erased, until that is done.")
    resume_digest = models.CharField(max_length=64, blank=True, help_text="Of their unused one-time resume link.")
    lapsed = models.BooleanField(default=False, help_text="They left unfinished, and their seat went to another.")
    steps_done = models.JSONField(default=list, help_text="The steps before the trials that they have passed.")
    known_answered = models.PositiveIntegerField(default=0, help_text="Known-answer trials. `answered` has none.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="coder_name_once"),
            models.UniqueConstraint(
                fields=["round", "participant_id"], condition=~models.Q(participant_id=""), name="one_coder_an_id"
            ),
        ]


class FormerToken(models.Model):
    """The token of a browser that a coder has left by a resume link. It can only hand in what it had not sent."""

    coder = models.ForeignKey(Coder, models.CASCADE, related_name="former_tokens")
    digest = models.CharField(max_length=64, unique=True)
    dealt = models.PositiveIntegerField(help_text="The number of the newest trial that it can have shown.")

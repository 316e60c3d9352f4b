from django.db import models

from annotation.models.invitations import Invitation
from annotation.models.recordings import Recording
from annotation.models.rounds import Round


class Subject(models.Model):
    """Someone who rates their own recordings in a round. They are no coder, so no report knows of them."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="subjects", db_index=False)
    name = models.CharField(max_length=200, help_text="As `Recording.subject` spells it.")
    recordings = models.ManyToManyField(Recording, related_name="raters")
    invitation = models.OneToOneField(Invitation, models.SET_NULL, null=True, related_name="subject")
    consent_text = models.TextField(blank=True)
    consented_at = models.DateTimeField(null=True)
    erased = models.BooleanField(default=False, help_text="They withdrew or were erased, and have had no link since.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "name"], name="subject_once")]


class SelfReport(models.Model):
    """What a subject felt in one interval of their recording."""

    subject = models.ForeignKey(Subject, models.CASCADE, related_name="self_reports", db_index=False)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="self_reports")
    interval = models.PositiveIntegerField(help_text="Counts from 1.")
    ratings = models.JSONField(help_text="A whole number for each emotion.")
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subject", "recording", "interval"], name="reported_once")]

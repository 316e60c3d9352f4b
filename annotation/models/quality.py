from django.db import models

from annotation.models.coders import Coder
from annotation.models.studies import Study


class QualityCheck(models.Model):
    """When a study's `CoderQuality` rows were last worked out, and the job that does so next."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="+")
    version = models.CharField(max_length=120, blank=True, help_text="The state of the study that they describe.")
    as_of = models.DateTimeField(null=True)
    job = models.ForeignKey("foundation.Job", models.SET_NULL, null=True, related_name="+")


class CoderQuality(models.Model):
    """One coder's figures, stored so that a list can sort by them without reading any judgement."""

    coder = models.OneToOneField(Coder, models.CASCADE, related_name="quality")
    judged = models.PositiveIntegerField(help_text="The judgements behind these figures, surplus ones included.")
    known_answered = models.PositiveIntegerField(help_text="Known-answer clips that they answered.")
    known_right = models.PositiveIntegerField()
    known_accuracy = models.FloatField(null=True)
    compared = models.PositiveIntegerField(help_text="Their judgements of clips that others judged too.")
    agreement = models.FloatField(null=True, help_text="The mean share of a clip's other judgements with their label.")
    peer_agreement = models.FloatField(null=True, help_text="The others' agreement with each other on those clips.")
    timed = models.PositiveIntegerField(help_text="Their judgements with a decision time that can be trusted.")
    median_decision_ms = models.FloatField(null=True)
    flagged_trials = models.PositiveIntegerField(help_text="Their judgements with a timing flag.")
    longest_run = models.PositiveIntegerField(null=True, help_text="Of one label. Imported judgements have no order.")
    commonest_label = models.CharField(max_length=60, blank=True)
    commonest_share = models.FloatField(null=True)
    flags = models.CharField(max_length=100, blank=True, help_text="Reasons to take a closer look, space-separated.")
    flag_count = models.PositiveSmallIntegerField()

    @property
    def flag_names(self) -> list[str]:
        return self.flags.split()

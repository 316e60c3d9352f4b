from django.db import models

from annotation.models.clips import Clip
from annotation.models.coders import Coder
from annotation.models.rounds import Round


class Coverage(models.Model):
    """A clip in a round, and how many of its places are taken: by a hold, or by a usable judgement."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="coverage", db_index=False)
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="coverage", db_index=False)
    quota = models.PositiveIntegerField(null=True, help_text="The protocol's, repeated here for the constraint.")
    taken = models.PositiveIntegerField(default=0)
    lot = models.FloatField(help_text="A random number, drawn anew whenever `taken` changes. The lowest goes first.")

    class Meta:
        indexes = [models.Index(fields=["round", "taken", "lot"], name="least_covered_first")]
        constraints = [
            models.UniqueConstraint(fields=["clip", "round"], name="clip_in_round_once"),
            models.CheckConstraint(condition=models.Q(taken__lte=models.F("quota")), name="never_over_quota"),
        ]


class TrialState(models.TextChoices):
    UNSEEN = "unseen"  # at most fetched
    VIEWED = "viewed"
    ANSWERED = "answered"
    PASSED = "passed"  # given up for good, with no judgement


class Trial(models.Model):
    """One clip dealt to one coder. If it goes back to the pool and comes to them again, the same row serves.

    A known-answer trial has a `right_label`, and its answer is stored here as `given_label`, never as a `Judgement`.
    Its clip has no `Coverage` row. A coder's accuracy is the share of their given labels that equal the right one.
    """

    State = TrialState

    coder = models.ForeignKey(Coder, models.CASCADE, related_name="trials", db_index=False)
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="trials", db_index=False)
    # The coder's round, repeated for the index of holds. Trials are deleted with their coder.
    round = models.ForeignKey(Round, models.DO_NOTHING, related_name="trials", db_index=False, db_constraint=False)
    number = models.PositiveIntegerField(help_text="Counts a coder's trials. Their browser knows a clip by this alone.")
    state = models.CharField(max_length=10, choices=TrialState, default=TrialState.UNSEEN)
    holding = models.BooleanField(default=True, help_text="Whether it holds one of the clip's places.")
    ticket = models.CharField(max_length=40, blank=True, help_text="The random name that a page gave the last viewing.")
    viewings = models.PositiveIntegerField(default=0, help_text="Replays aside: more than one means a reload.")
    failures = models.PositiveIntegerField(default=0)
    failure = models.CharField(max_length=20, blank=True, help_text="Why it last failed.")
    right_label = models.CharField(max_length=200, blank=True, db_default="")
    given_label = models.CharField(max_length=200, blank=True, db_default="")

    class Meta:
        # Every index that starts with coder or clip has both, so no plan for finding a pair has to scan.
        indexes = [
            models.Index(fields=["round", "coder"], condition=models.Q(holding=True), name="holds"),
            models.Index(fields=["clip", "coder"], name="trials_of_clip"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["coder", "clip"], name="dealt_once"),
            models.UniqueConstraint(fields=["number", "coder"], name="trial_number_once"),
        ]

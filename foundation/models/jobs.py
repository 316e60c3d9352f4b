from django.db import models
from django.utils import timezone


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job(models.Model):
    """Work outside a request. The row is the truth; a broker only carries its id."""

    State = JobState
    UNFINISHED = (JobState.QUEUED, JobState.RUNNING)

    task = models.CharField(max_length=100)
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=20)
    scope = models.CharField(max_length=40, help_text="Whose work this is, and so who may see it.")
    title = models.TextField()
    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED)
    progress = models.FloatField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(
        default=timezone.now, help_text="When it may be claimed: for a running job, the end of its lease."
    )
    outcome = models.TextField(blank=True, help_text="What was done, or why it failed, for a person to read.")
    dismissed = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "queue", "id"], name="job_next"),
            # A study has an ended job for each of its videos, and no page may read them all.
            models.Index(fields=["scope", "state", "dismissed", "id"], name="job_listed"),
            models.Index(fields=["scope", "state", "finished_at"], name="job_ended"),
            models.Index(fields=["scope", "state", "id"], condition=~models.Q(outcome=""), name="job_outcome"),
        ]

    @property
    def broke_down(self) -> bool:
        """It failed for no fault of its input, so trying again can help. A refusal comes at the first attempt."""
        return self.state == JobState.FAILED and self.attempts > 1

from typing import TypeAlias

from django.conf import settings
from django.db import models

from annotation.models.coders import Coder
from annotation.models.studies import Study


class LogAction(models.TextChoices):
    EXCLUDED = "excluded"
    REINSTATED = "reinstated"
    ERASED = "erased"
    WITHDREW = "withdrew"
    EXPORTED = "exported"
    IMPORTED = "imported"
    SHARED = "shared"
    REVOKED = "revoked"
    DELETED = "deleted"
    INVITED = "invited"
    JOINED = "joined"
    APPOINTED = "appointed"
    CHANGED = "changed"
    REMOVED = "removed"


class LogEntry(models.Model):
    """Who did what to a study's people or data. It names coders by pseudonym only."""

    Action: TypeAlias = LogAction

    study = models.ForeignKey(Study, models.CASCADE, related_name="log")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    actor = models.CharField(max_length=200, blank=True, help_text="Who did it, where that is no account here.")
    coder = models.ForeignKey(Coder, models.SET_NULL, null=True, related_name="log")
    action = models.CharField(max_length=20, choices=LogAction)
    detail = models.TextField(help_text="To whom or what it was done.")
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def who(self) -> str | None:
        return self.user.username if self.user else self.actor or None

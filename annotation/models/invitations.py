from django.db import models

from annotation.models.coders import Coder
from annotation.models.rounds import Round
from foundation.secrets import new_secret


class Invitation(models.Model):
    """One person's link: the round's link with `?invitation=SECRET`. It resumes their work on any device.

    The secret is also their coder's token, so to revoke a used one, clear that coder's `token_digest` too.
    The name identifies a person: delete the invitation when its coder is erased.
    """

    round = models.ForeignKey(Round, models.CASCADE, related_name="invitations")
    name = models.CharField(max_length=200, help_text="Who it is for, or a note. Coders and exports never show it.")
    secret = models.CharField(max_length=64, unique=True, default=new_secret)
    coder = models.OneToOneField(Coder, models.CASCADE, null=True, related_name="invitation")
    created_at = models.DateTimeField(auto_now_add=True)

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower


class User(AbstractUser):
    """A researcher. Coders have no account."""

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_once_in_any_case")]


class SignInLink(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="sign_in_links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True, help_text="Its last use, to within an hour.")

    class Meta:
        ordering = ["id"]


class Attempt(models.Model):
    """A recent guess at a password, or request for a mail, as one limit counts it."""

    key = models.CharField(max_length=64, db_index=True, help_text="A keyed digest of the account, address or both.")
    made_at = models.DateTimeField(auto_now_add=True, db_index=True)

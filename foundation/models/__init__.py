from foundation.models.accounts import ApiToken, Attempt, SignInLink, User
from foundation.models.jobs import Job

__all__ = ["ApiToken", "Attempt", "Job", "SignInLink", "User"]

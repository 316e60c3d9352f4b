from foundation.models.accounts import ApiToken, SignInLink, User
from foundation.models.jobs import Job

__all__ = ["ApiToken", "Job", "SignInLink", "User"]

import pytest

from annotation.models import Role
from foundation.models import User
from tests.recordings import small_recording


@pytest.fixture
def recording(study):
    return small_recording(study, seconds=8)


@pytest.fixture
def colleague(study):
    return study.memberships.create(user=User.objects.create_user("second"), role=Role.EDITOR).user

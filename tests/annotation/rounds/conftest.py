import pytest

from annotation.models import Clip
from annotation.services.rounds import round_create, round_open


@pytest.fixture
def clips(study):
    """The last has no video."""
    rows = [("a", "posed", "stored.mp4"), ("b", "spontaneous", "stored.mp4"), ("c", "posed", "")]
    return [
        Clip.objects.create(study=study, name=name, condition=condition, video=video, silent_video=video)
        for name, condition, video in rows
    ]


@pytest.fixture
def running(study, clips):
    round_ = round_create(study, name="Main", quota=1)
    round_open(round_)
    return round_

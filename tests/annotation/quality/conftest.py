import pytest

from annotation.models import Clip
from annotation.services.rounds import round_create, round_open


@pytest.fixture
def open_round(study):
    """Opens a round over new clips, named c0, c1 and so on. Nothing here plays them."""

    def open_with(clips=3, **settings):
        for index in range(clips):
            Clip.objects.create(study=study, name=f"c{index}", emotion="fear", video="v.mp4", silent_video="v.mp4")
        round_ = round_create(study, name="Main", **settings)
        round_open(round_)
        return round_

    return open_with

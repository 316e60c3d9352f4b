import io
import subprocess

import imageio_ffmpeg
import pytest
from django.urls import reverse

from annotation.models import Clip
from annotation.names import clip_key
from annotation.services.rounds import round_create, round_open
from foundation.storage import store


@pytest.fixture(scope="session")
def short_video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "clip.mp4"
    source = ["-f", "lavfi", "-i", "testsrc=duration=0.8:size=160x120:rate=25"]
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *source, "-pix_fmt", "yuv420p", path], check=True)
    return path.read_bytes()


@pytest.fixture
def open_round(study, short_video):
    """Opens a round over some new clips. Only their silent videos can be played."""

    def open_with(clips=3, **settings):
        files = {
            "video": store(study.scope, io.BytesIO(b"with sound"), ".mp4"),
            "silent_video": store(study.scope, io.BytesIO(short_video), ".mp4"),
        }
        Clip.objects.bulk_create(
            Clip(study=study, name=name, key=clip_key(name), emotion="fear", condition="secret-condition", **files)
            for name in (f"secret-name-{index}" for index in range(clips))
        )
        round_ = round_create(study, name="Main", **{"fixation_ms": 30} | settings)
        round_open(round_)
        round_.link = reverse("coding", args=[round_.code])
        return round_

    return open_with

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from affectbench.demo.expressions import APEX, EMOTIONS, Pose
from affectbench.demo.faces import FACES, draw_frame, pose_at, render_all
from affectbench.demo.simulation import simulate


def difference(one, other):
    """The share of pixels that plainly differ."""
    return (np.abs(np.asarray(one, dtype=int) - np.asarray(other, dtype=int)).max(axis=2) > 20).mean()


def test_subjects_and_emotions_all_look_different():
    subjects = [draw_frame(face, Pose()) for face in FACES]
    emotions = [draw_frame(FACES[0], pose) for pose in (Pose(), *APEX.values())]
    assert min(difference(*pair) for pair in combinations(subjects, 2)) > 0.2
    assert min(difference(*pair) for pair in combinations(emotions, 2)) > 0.03


@pytest.mark.parametrize("emotion", EMOTIONS)
def test_a_clip_runs_from_neutral_to_its_apex(emotion):
    assert pose_at(0, emotion, 0.5) == Pose()
    assert pose_at(1.96, emotion, 0.5) == APEX[emotion] * 0.5


@given(st.sampled_from(FACES), st.sampled_from(EMOTIONS), st.floats(0, 1), st.floats(0, 2))
def test_every_frame_is_marked_as_simulated(face, emotion, intensity, time_s):
    corner = draw_frame(face, pose_at(time_s, emotion, intensity)).crop((10, 8, 85, 28))
    assert 0.08 < difference(corner, Image.new("RGB", corner.size, face.backdrop)) < 0.5


def test_each_simulated_clip_gets_its_subjects_video(tmp_path):
    clips = simulate(clips=12).clips.drop_duplicates("subject")
    videos = render_all(clips, tmp_path)
    assert list(videos) == list(clips["clip"])
    for clip, face in zip(clips.sort_values("subject")["clip"], FACES, strict=False):
        video = videos[clip]
        assert (video.duration_s, video.frame_rate, video.width, video.height, video.silent) == (2, 25, 400, 400, None)
        with Image.open(video.poster) as poster:
            assert difference(poster, draw_frame(face, Pose())) < 0.03

import numpy as np
import pytest

from annotation.video import convert, cut, cutting, frames_in, read_timeline, thumbnails
from annotation.video.probe import probe
from foundation.errors import InputError
from tests.numbered_video import RATES, beep_start_s, ffmpeg, frame_numbers, numbered_video, numbers_in

FORMATS = {
    "a.mp4": "-c:v libx264 -x264-params bframes=3:b-adapt=0:open-gop=1 -output_ts_offset 1.5",
    "a.avi": "-c:v mpeg4 -q:v 2 -bf 2 -c:a pcm_s16le",
    "a.wmv": "-c:v wmv2 -q:v 2 -output_ts_offset 1.5",
}
OTHERS = {
    "h264.avi": "-c:v libx264 -x264-params bframes=2:b-adapt=0 -c:a pcm_s16le",
    "mpeg4.wmv": "-c:v mpeg4 -q:v 2 -bf 2",
    "a.ts": "-c:v libx264",
    "a.mpg": "-c:v mpeg2video -q:v 2 -bf 2",
    "a.mkv": "-c:v libx264",
    "a.flv": "-c:v libx264",
}


def both_routes(source, folder):
    converted = convert(source, folder / "converted", name=source.name).video
    return [read_timeline(path, name=source.name) for path in (source, converted)]


@pytest.mark.parametrize(
    ("name", "rate"), [*((name, rate) for name in FORMATS for rate in RATES), *((name, "25") for name in OTHERS)]
)
def test_a_clip_holds_exactly_its_frames_with_the_sound_in_step(tmp_path, monkeypatch, name, rate):
    commands, run = [], cutting.ffmpeg.run
    monkeypatch.setattr(cutting.ffmpeg, "run", lambda words, **more: commands.append(words) or run(words, **more))
    source, clip = tmp_path / name, tmp_path / "clip.mp4"
    flash = 201
    times = numbered_video(source, (FORMATS | OTHERS)[name], rate=rate, frames=240, beep_at_s=RATES[rate][2](flash))
    for timeline in both_routes(source, tmp_path):
        assert timeline.times_s == pytest.approx(times, abs=0.00051)  # WMV keeps milliseconds
        on = timeline.times_s
        for begin_s, end_s, expected in [
            (0, times[1] + 0.002, range(2)),
            (times[229] + 0.002, timeline.duration_s, range(230, 240)),
            (on[191] + 1e-9, on[215] + 1e-9, range(191, 215)),
        ]:
            cut(timeline, begin_s, end_s, clip)
            assert frame_numbers(clip) == list(expected)
        picture = probe(clip).picture
        assert picture.start_s == 0
        assert picture.end_s == pytest.approx(times[215] - times[191], abs=0.002)
        assert beep_start_s(clip) == pytest.approx(times[flash] - times[191], abs=0.005)
    if name != "a.mpg":  # with frames this small, its times are too far apart to seek by
        assert ["-ss" in words for words in commands if "-bsf:v" in words] == [False, True, True] * 2


def test_a_time_that_is_a_frames_start_but_for_float_noise_means_that_frame():
    times = np.arange(100) / 10
    assert frames_in(times, 0.1 + 0.2, 0.1 * 7) == range(3, 7)
    assert frames_in(times, 0.3001, 0.7001) == range(4, 8)


def test_a_segment_between_two_frames_is_refused(make, tmp_path):
    with pytest.raises(InputError, match="holds no frame"):
        cut(read_timeline(make("a.mp4"), name="a.mp4"), 0.01, 0.03, tmp_path / "clip.mp4")
    assert not (tmp_path / "clip.mp4").exists()


def test_frames_that_an_edit_list_hides_do_not_count(tmp_path):
    numbered_video(tmp_path / "whole.mp4", "-c:v libx264")
    ffmpeg("-ss", 0.2, "-i", tmp_path / "whole.mp4", "-c", "copy", tmp_path / "trimmed.mp4")
    for timeline in both_routes(tmp_path / "trimmed.mp4", tmp_path):
        for begin_s in (0, 4):
            cut(timeline, begin_s, begin_s + 0.12, tmp_path / "clip.mp4")
            assert frame_numbers(tmp_path / "clip.mp4") == [25 * begin_s + number for number in (5, 6, 7)]


def test_joined_camcorder_files_are_cut_across_the_jump_in_their_clock(tmp_path):
    numbered_video(tmp_path / "part.ts", "-c:v libx264 -bf 0", frames=400)
    (tmp_path / "joined.ts").write_bytes((tmp_path / "part.ts").read_bytes() * 2)
    cut(read_timeline(tmp_path / "joined.ts", name="joined.ts"), 15.9, 16.1, tmp_path / "clip.mp4")
    assert frame_numbers(tmp_path / "clip.mp4") == [398, 399, 0, 1, 2]


def test_a_clip_is_upright_with_square_pixels_and_no_metadata(make, plain_ffmpeg, tmp_path):
    make("wide.mp4", "-vf setsar=2")
    plain_ffmpeg("-display_rotation 90 -i wide.mp4 -c copy -metadata title=secret turned.mp4")
    cut(read_timeline(tmp_path / "turned.mp4", name="turned.mp4"), 0.2, 0.6, tmp_path / "clip.mp4")
    found = probe(tmp_path / "clip.mp4")
    assert found.picture.height / found.picture.width == pytest.approx(320 / 120, abs=0.01)
    assert "SAR 1:1" in found.picture_format
    assert b"secret" not in (tmp_path / "clip.mp4").read_bytes()


def test_a_segment_after_the_sound_has_ended_is_cut(plain_ffmpeg, tmp_path):
    plain_ffmpeg("-f lavfi -i testsrc=s=64x48:d=3 -f lavfi -i sine=d=1 a.mp4")
    cut(read_timeline(tmp_path / "a.mp4", name="a.mp4"), 2, 3, tmp_path / "clip.mp4")
    assert probe(tmp_path / "clip.mp4").picture.packets == 25


def test_a_converted_video_has_frequent_keyframes_and_thumbnails_at_their_times(tmp_path):
    numbered_video(tmp_path / "a.mp4", "-g 1000", frames=260)
    video = convert(tmp_path / "a.mp4", tmp_path / "converted", name="a.mp4").video
    assert np.diff(read_timeline(video, name="a").keyframes_s, append=10.4).max() < 2.5
    found = thumbnails(video, tmp_path / "100%d")
    [sheet] = found["sheets"]
    raw = ffmpeg("-f", "mjpeg", "-i", sheet, "-f", "rawvideo", "-pix_fmt", "gray", "pipe:1")
    grid = np.frombuffer(raw, "uint8").reshape(found["rows"], found["height"], found["columns"], found["width"])
    tiles = grid.swapaxes(1, 2).reshape(-1, found["height"], found["width"])
    assert found["every_s"] == 1
    assert numbers_in(tiles[:11]) == list(range(0, 260, 25))

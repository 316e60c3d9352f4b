import pytest
from PIL import Image

from annotation.video import checks, convert, encoding, ffmpeg
from foundation.errors import InputError


@pytest.fixture
def refusal(tmp_path):
    def message(source):
        with pytest.raises(InputError) as refused:
            convert(source, tmp_path / "out", name=f"as uploaded{source.suffix}")
        [problem] = refused.value.problems
        assert problem.file == f"as uploaded{source.suffix}"
        assert not list(tmp_path.glob("out/*"))
        return problem.message

    return message


@pytest.mark.parametrize("share", [0.5, 0.9])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("index_last.mp4", ""),
        ("index_first.mp4", "-movflags faststart"),
        ("clip.mkv", ""),
        ("clip.avi", ""),
        ("clip.wmv", ""),
        ("clip.flv", ""),
    ],
)
def test_a_truncated_file(name, options, share, make, refusal):
    source = make(name, options, sound=True, seconds=2)
    whole = source.read_bytes()
    source.write_bytes(whole[: int(len(whole) * share)])
    assert refusal(source) == checks.CUT_SHORT


@pytest.mark.parametrize("name", ["formats/chrome_no_duration.webm", "crema_d/1001_DFA_ANG_XX.flv"])
def test_a_real_file_without_its_last_few_frames(name, shared_data, tmp_path, refusal):
    (tmp_path / "upload").write_bytes((shared_data / "videos" / name).read_bytes()[:-5000])
    assert refusal(tmp_path / "upload") == checks.CUT_SHORT


@pytest.mark.parametrize("container", ["avi", "asf", "flv", "matroska", "mp4 -movflags frag_keyframe+empty_moov"])
def test_a_live_recording_that_states_no_length_is_not_taken_for_truncated(container, plain_ffmpeg, tmp_path):
    source = tmp_path / "upload"
    source.write_bytes(plain_ffmpeg(f"-f lavfi -i testsrc=s=64x64:d=1 -f {container} -").stdout)
    assert convert(source, tmp_path / "out", name="live").frame_rate == pytest.approx(25, rel=0.05)


def test_a_file_that_is_mostly_damaged(make, refusal):
    source = make("clip.mp4", "-movflags faststart")
    whole = source.read_bytes()
    source.write_bytes(whole[:-1000] + bytes(1000))
    assert refusal(source) == checks.DAMAGED


@pytest.mark.parametrize("name", ["upload", "upload.mp4"])
@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", checks.EMPTY), (b"clip,emotion\na,fear\n" * 50, checks.NOT_VIDEO), (b"%PDF-1.7\n" * 50, checks.NOT_VIDEO)],
    ids=["empty", "table", "pdf"],
)
def test_a_file_that_is_no_video(name, content, message, tmp_path, refusal):
    (tmp_path / name).write_bytes(content)
    assert refusal(tmp_path / name) == message


@pytest.mark.parametrize("name", ["voice.mp3", "voice.wav", "voice.m4a", "voice.ogg"])
def test_sound_alone(name, plain_ffmpeg, tmp_path, refusal):
    plain_ffmpeg(f"-f lavfi -i sine=d=0.5 {name}")
    assert refusal(tmp_path / name) == checks.NO_PICTURE


def test_sound_with_cover_art(make, refusal):
    song = make("song.m4a", "-c:v png -disposition:v attached_pic", seconds=0.04, sound=True)
    assert refusal(song) == checks.NO_PICTURE


@pytest.mark.parametrize("name", ["photo.jpg", "photo.png", "photo.gif", "photo.avif"])
def test_a_still_picture(name, tmp_path, refusal):
    Image.new("RGB", (64, 64), "teal").save(tmp_path / name)
    assert refusal(tmp_path / name) == checks.STILL


@pytest.mark.parametrize("name", ["upload.mp4", "upload"])
@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile private.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nprivate.ts\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "hls"],
)
def test_a_playlist_cannot_bring_in_another_file(name, playlist, make, plain_ffmpeg, tmp_path, refusal):
    make("private.ts")
    (tmp_path / "honest.m3u8").write_text(playlist)
    assert plain_ffmpeg("-i honest.m3u8 -frames:v 1 -f rawvideo -").stdout, "unconfined, ffmpeg does follow it"
    (tmp_path / name).write_text(playlist)
    assert refusal(tmp_path / name) == checks.NOT_VIDEO


def test_a_video_past_the_longest_allowed(make, refusal):
    assert refusal(make("days.mkv", "-vf setpts=N*3600/TB -fps_mode passthrough")) == checks.TOO_LONG


def test_a_picture_past_the_largest_allowed(make, refusal, monkeypatch):
    monkeypatch.setattr(ffmpeg, "MAX_PIXELS", 100 * 100)
    assert refusal(make("large.mp4")) == checks.TOO_LARGE


def test_a_conversion_past_its_time_limit(make, refusal, monkeypatch):
    monkeypatch.setattr(encoding, "time_limit_s", lambda duration_s: 0)
    assert refusal(make("slow.mp4", seconds=10)) == checks.TOO_SLOW

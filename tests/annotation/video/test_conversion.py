import re

import numpy as np
import pytest
from PIL import Image

from annotation.video import convert

# Width over height as a player shows the original, and the number of frames that it holds.
REAL_FILES = {
    "formats/anamorphic.mpg": (704 / 405, 36),
    "formats/chrome_no_duration.webm": (16 / 9, 74),
    "formats/h263.3gp": (7 / 4, 166),
    "formats/h264.mkv": (4 / 3, 51),
    "formats/iphone_rotated.mov": (720 / 1280, 14),
    "formats/lego.wmv": (7 / 4, 161),
    "formats/mpeg1.mpg": (4 / 3, 419),
    "formats/one_frame.avi": (640 / 356, 1),
    **{f"crema_d/1001_DFA_{code}_XX.flv": (4 / 3, None) for code in ("ANG", "DIS", "FEA", "HAP", "NEU", "SAD")},
}
PLAY_TO_THE_END = """video => new Promise((resolve, reject) => {
    video.onerror = () => reject(new Error(video.error.message));
    video.onended = () => resolve([video.videoWidth, video.videoHeight, video.duration, video.webkitDecodedFrameCount]);
    setTimeout(() => reject(new Error("never ended")), 30000);
    video.pause();
    video.currentTime = 0;
    video.muted = true;
    video.playbackRate = 8;
    video.play().catch(reject);
})"""


@pytest.fixture
def converted(tmp_path):
    return lambda source, **options: convert(source, tmp_path / "out", name=source.name, **options)


@pytest.fixture
def frame_times(plain_ffmpeg):
    def read(path):
        log = plain_ffmpeg(
            "-i", path, *["-an", "-vf", "showinfo", "-fps_mode", "passthrough", "-f", "null", "-"]
        ).stderr.decode()
        return np.array(re.findall(r"pts_time:(\S+)", log), dtype=float)

    return read


@pytest.fixture
def first_frame(plain_ffmpeg):
    def read(result):
        pixels = plain_ffmpeg(
            "-i", result.video, *["-frames:v", "1", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
        ).stdout
        return np.frombuffer(pixels, np.uint8).reshape(result.height, result.width, 3).astype(int)

    return read


@pytest.fixture
def described(plain_ffmpeg):
    return lambda path: (
        plain_ffmpeg("-i", path, *["-t", "0", "-f", "null", "-"]).stderr.decode().split("Stream mapping")[0]
    )


@pytest.mark.parametrize("name", REAL_FILES)
def test_a_real_file_keeps_its_frames_and_plays_in_its_true_shape(name, shared_data, browser, converted, frame_times):
    aspect, frames = REAL_FILES[name]
    source = shared_data / "videos" / name
    result = converted(source)
    before, after = frame_times(source), frame_times(result.video)
    assert len(after) == (frames or len(before))
    assert after - after[0] == pytest.approx(before - before[0], abs=0.001)
    with browser.new_page() as page:
        for video in filter(None, (result.video, result.silent)):
            page.goto(video.as_uri())
            width, height, duration, decoded = page.locator("video").evaluate(PLAY_TO_THE_END)
            assert (width, height) == (result.width, result.height)
            assert duration == pytest.approx(result.duration_s, abs=0.25)
            assert decoded > 0
    assert result.width / result.height == pytest.approx(aspect, rel=0.005)
    with Image.open(result.poster) as poster:
        assert (poster.format, poster.width) == ("JPEG", min(480, result.width))
        assert poster.width / poster.height == pytest.approx(aspect, rel=0.01)


def test_no_real_file_is_left_out(shared_data):
    videos = shared_data / "videos"
    found = [*videos.glob("formats/*"), *videos.glob("crema_d/*.flv")]
    assert {path.relative_to(videos).as_posix() for path in found} == set(REAL_FILES)


def test_nothing_about_the_original_survives(make, plain_ffmpeg, tmp_path, converted, described):
    make("plain.mp4", sound=True)
    (tmp_path / "words.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nSECRET\n")
    (tmp_path / "chapters.txt").write_text(";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=5\ntitle=SECRET\n")
    plain_ffmpeg(
        "-i plain.mp4 -i words.srt -i chapters.txt -map 0 -map 1 -map_chapters 2 -c copy -c:s mov_text "
        "-metadata title=SECRET -metadata location=+48.85+002.35/ -metadata creation_time=2019-05-04T10:00:00Z "
        "-metadata:s handler_name=SECRET -metadata:s language=fra -timecode 10:00:00:00 "
        "-bsf:v h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+SECRET SECRET.mov"
    )
    assert described(tmp_path / "SECRET.mov").count("SECRET") > 3
    result = converted(tmp_path / "SECRET.mov")
    for path in (result.video, result.silent, result.poster):
        assert b"SECRET" not in path.read_bytes()
    for path, streams in ((result.video, ["Video: h264", "Audio: aac"]), (result.silent, ["Video: h264"])):
        description = described(path)
        assert re.findall(r"Stream #\S+ (\w+: \w+)", description) == streams
        assert not re.search(r"title|location|creation_time|Chapter|handler_name|timecode|\(fra\)", description)
        assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_the_silent_copy_has_the_same_picture(make, converted, plain_ffmpeg):
    result = converted(make("talk.avi", sound=True))
    with_sound, silent = (plain_ffmpeg("-i", path, "-an", "-f", "md5", "-") for path in (result.video, result.silent))
    assert with_sound.stdout == silent.stdout


def test_a_video_without_sound_needs_no_silent_copy(make, converted):
    result = converted(make("quiet.mp4"))
    assert (result.silent, result.duration_s, result.frame_rate) == (None, 1, 25)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("hevc_10_bit.mp4", "-c:v libx265 -preset ultrafast -pix_fmt yuv420p10le"),
        ("prores.mov", "-c:v prores -c:a pcm_s24le"),
        ("full_range.avi", "-c:v mjpeg -c:a pcm_s16le"),
        ("camcorder.mts", "-c:v libx264 -c:a ac3 -ac 6"),
        ("animation.gif", "-an"),
        ("100%d_café;x.mkv", ""),
    ],
)
def test_other_codecs_become_ordinary_h264(name, options, make, converted, described, frame_times):
    result = converted(make(name, options, sound=True))
    assert re.search(r"Video: h264 .* yuv420p\((tv|progressive)", described(result.video))
    assert "5.1" not in described(result.video)
    assert np.diff(frame_times(result.video)) == pytest.approx([0.04] * 24, abs=0.001)


@pytest.mark.parametrize("name", ["variable.mp4", "variable.webm"])
def test_a_variable_rate_is_kept(name, make, converted, frame_times):
    source = make(name, "-vf settb=1/1000,setpts=20*N+2*N*N -fps_mode passthrough -enc_time_base 1/1000")
    expected = [(20 * frame + 2 * frame**2) / 1000 for frame in range(25)]
    assert frame_times(converted(source).video) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("size", "options", "expected"),
    [
        ("2560x1440", "", (1920, 1080)),
        ("1440x2560", "", (1080, 1920)),
        ("1600x1600", "", (1080, 1080)),
        ("161x121", "", (162, 122)),
        ("1440x1080", "-vf setsar=4/3", (1920, 1080)),
    ],
)
def test_pictures_are_even_square_pixelled_and_at_most_1080p(size, options, expected, make, converted):
    result = converted(make("sized.mp4", f"{options} -preset ultrafast", size=size, seconds=0.04))
    assert (result.width, result.height) == expected


def test_a_recording_that_changes_size_midway_keeps_every_frame(make, tmp_path, converted, frame_times):
    parts = [make(f"{size}.ts", "-c:v libx264", size=size).read_bytes() for size in ("160x120", "320x240")]
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    assert len(frame_times(converted(tmp_path / "joined.ts").video)) == 50


def test_a_rotated_video_is_turned_the_right_way(make, plain_ffmpeg, tmp_path, converted, first_frame, described):
    make("white_left.mp4", "-vf geq=255*lt(X\\,80):128:128,setsar=2 -pix_fmt yuv420p", seconds=0.08)
    plain_ffmpeg("-display_rotation -90 -i white_left.mp4 -c copy turned_clockwise.mp4")
    result = converted(tmp_path / "turned_clockwise.mp4")
    assert result.width / result.height == pytest.approx(120 / 320, rel=0.02)
    picture = first_frame(result)
    assert picture[:50].min() > 240
    assert picture[-50:].max() < 15
    assert "rotation" not in described(result.video)


def test_combing_is_removed_from_interlaced_video_only(make, converted, first_frame):
    def combing(field_order, flags):
        fields = f"-vf geq=16+200*mod(Y\\,2)*mod(N+1\\,2):128:128,setfield={field_order} {flags} -pix_fmt yuv420p"
        return np.abs(np.diff(first_frame(converted(make("fields.mp4", fields, seconds=0.2))), axis=0)).mean()

    assert combing("tff", "-flags +ildct") < 20
    assert combing("prog", "") > 150


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("rgb.mov", "-vf format=rgb24 -c:v png"),
        ("full_range.avi", "-c:v mjpeg"),
        (
            "hdr.mkv",
            "-vf format=gbrp,zscale=tin=bt709:pin=bt709:t=arib-std-b67:p=bt2020:m=bt2020nc:r=tv:npl=203,"
            "format=yuv420p10le -c:v libx265",
        ),
    ],
)
def test_skin_keeps_its_colour(name, options, plain_ffmpeg, tmp_path, converted, first_frame):
    plain_ffmpeg(f"-f lavfi -i color=0x9a6544:s=64x64:d=0.08 {options} {name}")
    result = converted(tmp_path / name)
    assert first_frame(result)[32, 32] == pytest.approx([0x9A, 0x65, 0x44], abs=6)
    with Image.open(result.poster) as poster:
        assert poster.getpixel((32, 32)) == pytest.approx((0x9A, 0x65, 0x44), abs=6)


def test_sound_that_starts_late_stays_in_step(plain_ffmpeg, tmp_path, converted):
    plain_ffmpeg("-f lavfi -i testsrc=s=64x64:d=1 -itsoffset 0.5 -f lavfi -i sine=d=0.5 -c:a pcm_s16le late.mkv")
    sound = plain_ffmpeg("-i", converted(tmp_path / "late.mkv").video, *["-ar", "8000", "-f", "s16le", "-"]).stdout
    assert np.argmax(np.frombuffer(sound, np.int16) > 1000) / 8000 == pytest.approx(0.5, abs=0.01)


def test_progress_rises_to_one(make, converted):
    shares = []
    converted(make("clip.mp4"), progress=shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] == 1


def test_an_interrupted_conversion_leaves_nothing_behind(make, converted, tmp_path):
    with pytest.raises(ZeroDivisionError):
        converted(make("clip.mp4"), progress=lambda share: share / 0)
    assert not list((tmp_path / "out").iterdir())

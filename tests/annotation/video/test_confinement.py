"""Every way into ffmpeg: it reads the one file that it was given, and for a limited time."""

import select
import socket
from dataclasses import replace
from pathlib import Path

import pytest

import annotation
from annotation.video import convert, cut, ffmpeg, frame_times, read_timeline, thumbnails
from foundation.errors import InputError

PLAYLISTS = {
    "concat": "ffconcat version 1.0\nfile {}\n",
    "hls": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n",
}


@pytest.fixture
def ways_in(make, tmp_path):
    """Clips and recordings are converted. A recording also gets frame times and thumbnails, and is cut."""
    timeline = read_timeline(make("honest.mp4", sound=True), name="honest.mp4")
    return [
        lambda source: convert(source, tmp_path / "converted", name="upload"),
        frame_times,
        lambda source: thumbnails(source, tmp_path / "sheets"),
        lambda source: cut(replace(timeline, source=source), 0, 0.5, tmp_path / "cut.mp4"),
    ]


@pytest.mark.parametrize("kind", PLAYLISTS)
def test_a_playlist_reaches_neither_a_file_nor_an_address(kind, ways_in, make, tmp_path):
    source = tmp_path / ("upload.m3u8" if kind == "hls" else "upload.mp4")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for target in (make("private.ts").name, f"http://127.0.0.1:{listener.getsockname()[1]}/private.ts"):
            source.write_text(PLAYLISTS[kind].format(target))
            for way_in in ways_in:
                with pytest.raises((InputError, ffmpeg.FfmpegError)):
                    way_in(source)
        assert not select.select([listener], [], [], 0)[0], "something connected"


def test_every_call_is_confined_and_has_a_time_limit(ways_in, tmp_path, monkeypatch):
    calls, supervised = [], ffmpeg._supervised

    def recorded(command, log, time_limit_s):
        calls.append((command, time_limit_s))
        return supervised(command, log, time_limit_s)

    monkeypatch.setattr(ffmpeg, "_supervised", recorded)
    for way_in in ways_in:
        way_in(tmp_path / "honest.mp4")
    guard = ffmpeg.reading(tmp_path)[:-1]
    assert len(calls) > len(ways_in)
    for command, time_limit_s in calls:
        assert command.count("-i") == " ".join(command).count(" ".join(guard)) == 1
        assert 0 < time_limit_s < 3600


def test_every_way_in_stops_at_the_time_limit(ways_in, tmp_path, monkeypatch):
    supervised = ffmpeg._supervised
    endless = ["-re", "-stream_loop", "-1"]  # so that it cannot finish first

    def impatient(command, log, time_limit_s):
        at = command.index("-i")
        return supervised([*command[:at], *endless, *command[at:]], log, 0)

    monkeypatch.setattr(ffmpeg, "_supervised", impatient)
    for way_in in ways_in:
        with pytest.raises((InputError, TimeoutError), match=r"too long|ran for more"):
            way_in(tmp_path / "honest.mp4")


def test_one_module_alone_starts_ffmpeg():
    root = Path(annotation.__file__).parents[1]
    sources = [
        path
        for name in ("affectbench", "annotation", "evaluation", "foundation")
        for path in (root / name).rglob("*.py")
    ]
    assert [path.name for path in sources if "imageio_ffmpeg" in path.read_text()] == ["ffmpeg.py"]

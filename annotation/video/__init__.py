"""Turns any ordinary video file into one that every browser plays and that gives nothing away. No Django here."""

from annotation.video.conversion import convert
from annotation.video.cutting import cut, on_all_cores
from annotation.video.encoding import Converted, encode_frames
from annotation.video.sheets import thumbnails
from annotation.video.timeline import Timeline, frame_times, frames_in, read_timeline

__all__ = [
    "Converted",
    "Timeline",
    "convert",
    "cut",
    "encode_frames",
    "frame_times",
    "frames_in",
    "on_all_cores",
    "read_timeline",
    "thumbnails",
]

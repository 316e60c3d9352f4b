"""Turns any ordinary video file into one that every browser plays and that gives nothing away. No Django here."""

from annotation.video.conversion import convert
from annotation.video.encoding import Converted, encode_frames

__all__ = ["Converted", "convert", "encode_frames"]

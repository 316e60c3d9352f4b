"""Readers of clip, judgement and coder tables. No Django.

Each takes a `foundation.files.Source` or a DataFrame, returns a clean DataFrame indexed by the file's row numbers,
and raises one InputError that lists the problems (`UnclearColumnsError` where it needs a `mapping`). The result's
`attrs` hold `warnings` (sentences to show the user) and `left_out` ({reason: number of rows}).
"""

from annotation.tables.clip_columns import split_clips
from annotation.tables.clips import read_clips
from annotation.tables.coders import read_coders
from annotation.tables.judgements import read_judgements

__all__ = ["read_clips", "read_coders", "read_judgements", "split_clips"]

"""Thumbnails for a timeline, many to a picture."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from annotation.video import encoding, ffmpeg
from annotation.video.probe import probe

HEIGHT, MAX_WIDTH = 72, 288
COLUMNS = ROWS = 10
MAX_THUMBNAILS = 1200


def thumbnails(path: Path, folder: Path) -> dict[str, Any]:
    """Write JPEG sheets of a converted video into `folder`, in one pass.

    Returns `sheets` (their paths), `every_s`, one thumbnail's `width` and `height`, and a sheet's `columns` and `rows`.
    Thumbnail n, counted along the rows, shows the video at n * every_s: in a long one, at the last keyframe by then.
    """
    picture = probe(path).picture
    assert picture
    every_s = math.ceil(picture.end_s / MAX_THUMBNAILS)
    count = math.ceil(picture.end_s / every_s)
    width = min(MAX_WIDTH, 2 * max(1, round(HEIGHT * picture.width / picture.height / 2)))
    keyframes_suffice = int(np.diff(picture.keyframes, append=picture.end).max()) * picture.tick_s <= every_s
    filters = (
        f"fps=1/{every_s}:start_time=0:round=up,scale={width}:{HEIGHT}:{encoding.JPEG_COLOURS},setsar=1,"
        f"tpad=stop=-1:stop_mode=clone,trim=end_frame={count},tile={COLUMNS}x{ROWS}"
    )
    folder.mkdir(parents=True, exist_ok=True)
    pattern = ffmpeg.address(folder).replace("%", "%%") + "/sheet%d.jpg"
    source = [*(["-skip_frame", "nokey"] if keyframes_suffice else []), *ffmpeg.reading(path)]
    ffmpeg.run(
        [*source, "-map", "0:v", "-vf", filters, *encoding.OWN_TIMES, *encoding.JPEG, "-start_number", "0", pattern],
        time_limit_s=encoding.time_limit_s(picture.end_s),
    )
    sheets = [folder / f"sheet{number}.jpg" for number in range(math.ceil(count / (COLUMNS * ROWS)))]
    return {"sheets": sheets, "every_s": every_s, "width": width, "height": HEIGHT, "columns": COLUMNS, "rows": ROWS}

"""What the corpus holds: the tables `data_sheet`, a row a condition, and `label_uses`."""

import numpy as np
import pandas as pd

from evaluation.stats.arrays import MISSING
from evaluation.stats.context import Context
from evaluation.stats.findings import Findings, typed_table

VIDEO = ["duration_s", "width", "height", "frame_rate"]
RESOLUTIONS_NAMED = 3
LABEL_COLUMNS = {"condition": "str", "label": "str", "intended": "int64", "judgements": "int64"}


def analyse(context: Context, findings: Findings) -> None:
    data, videos = context.data, video_table(context)
    sheet, uses = [], []
    for condition, clips in data.conditions.items():
        votes, intended, video = context.votes[clips], data.intended[clips], videos.iloc[clips]
        first, last = np.searchsorted(data.judgements.clip, clips.indices(len(data.clips))[:2])
        sheet.append(
            {
                "condition": condition,
                "clips": len(video),
                "subjects": data.clips["subject"].iloc[clips].nunique(),
                "coders": np.count_nonzero(np.bincount(data.judgements.coder[first:last])),
                "judgements": last - first,
                **_range("judgements", pd.Series(votes.sum(axis=1))),
                "classifiers": np.count_nonzero((data.outputs.label[clips] != MISSING).any(axis=0)),
                **_video_facts(video),
            }
        )
        meant, chosen = np.bincount(intended[intended >= 0], minlength=len(data.labels)), votes.sum(axis=0)
        uses += [(condition, data.labels[at], meant[at], chosen[at]) for at in data.labels_to_show(meant + chosen)]
    findings.tables["data_sheet"] = pd.DataFrame(sheet)
    findings.tables["label_uses"] = typed_table(uses, LABEL_COLUMNS)


def video_table(context: Context) -> pd.DataFrame:
    """In the order of the encoded clips. A file's columns are text, and what is no positive number is not known."""
    given = context.inputs.clips
    table = pd.DataFrame() if given is None or "clip" not in given else given.dropna(subset="clip").set_index("clip")
    table = table.reindex(index=context.data.clips["clip"], columns=VIDEO)
    numbers = pd.DataFrame({name: pd.to_numeric(table[name], errors="coerce") for name in VIDEO}, dtype="float64")
    return numbers.where((numbers > 0) & (numbers < np.inf))


def _video_facts(video: pd.DataFrame) -> dict[str, object]:
    durations = video["duration_s"].dropna()
    commonest_first = video.groupby(["width", "height"]).size().sort_values(ascending=False, kind="stable")
    sizes = [f"{width:.0f} × {height:.0f}" for width, height in commonest_first.index[:RESOLUTIONS_NAMED]]
    others = len(commonest_first) - len(sizes)
    return {
        "videos": len(durations),
        "duration_total": durations.sum(min_count=1),
        "duration_median": durations.median(),
        **_range("duration", durations),
        **_range("frame_rate", video["frame_rate"]),
        "resolutions": ", ".join(sizes) + (f" and {others:,} more" if others else ""),
    }


def _range(name: str, values: pd.Series) -> dict[str, float]:
    return {f"{name}_min": float(values.min()), f"{name}_max": float(values.max())}

"""Lays out a recording's ratings as strips, one an emotion. Places are percentages of the recording's length."""

from typing import Any

from annotation.self_report.comparison import Interval
from annotation.self_report.protocol import SelfProtocol

MOST_TICKS = 6


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}".removesuffix(".0")


def chart_of(protocol: SelfProtocol, intervals: list[Interval]) -> dict[str, Any]:
    def share(seconds: float) -> str:
        return f"{100 * seconds / intervals[-1].end_s:.3f}%"

    def bar(interval: Interval, emotion: str) -> dict[str, Any]:
        rating = interval.ratings[emotion] if interval.ratings else None
        # The lowest rating keeps a sliver, which tells it from none.
        height = 0 if rating is None else 4 + 68 * (rating - protocol.low) / (protocol.high - protocol.low)
        return {
            "x": share(interval.begin_s),
            "width": share(interval.end_s - interval.begin_s),
            "y": f"{80 - height:.1f}%",
            "height": f"{height:.1f}%",
            "rating": rating,
            "begin": clock(interval.begin_s),
            "seen": emotion in interval.commonest,
        }

    ticked = intervals[:: len(intervals) // MOST_TICKS + 1]
    return {
        "strips": [(emotion, [bar(interval, emotion) for interval in intervals]) for emotion in protocol.emotions],
        "ticks": [
            (share(one.begin_s), clock(one.begin_s)) for one in ticked if one.begin_s < 0.9 * intervals[-1].end_s
        ],
    }

"""The figures as Markdown."""

from collections.abc import Iterable
from typing import Any

INTERFACES = ("page", "API", "command", "Python")
READINGS = {
    "Read the leaderboard": ("…/leaderboard/", "api/…/report/tables/*/"),
    "Read labels": ("…/labels/", "api/…/labels/"),
    "List clips": ("…/clips/", "api/…/clips/"),
    "List coders": ("…/coders/", "api/…/coders/"),
}
MOST_TIMES = 3


def as_text(figures: dict[str, Any]) -> str:
    small, large = (figures[size]["visits"] for size in ("small", "large"))
    ratios = {name: large[name]["median_ms"] / small[name]["median_ms"] for name in large}
    worst_first = dict(sorted(ratios.items(), key=lambda item: -item[1]))
    visits = (
        [f"`{name}`", *(f"{small[name][key]:.0f} / {large[name][key]:.0f}" for key in small[name]), f"{ratio:.1f}"]
        for name, ratio in worst_first.items()
    )
    lines = []
    for kind, names in (
        ("pages", [name for name in worst_first if not name.startswith("api/")]),
        ("API reads", [name for name in worst_first if name.startswith("api/")]),
    ):
        coldest = max(names, key=lambda name: large[name]["first_ms"])
        lines.append(
            f"Of {len(names)} {kind}, {sum(large[name]['queries'] > small[name]['queries'] for name in names)} make "
            f"more queries on the large study, and {sum(ratios[name] > MOST_TIMES for name in names)} take over "
            f"{MOST_TIMES} times as long. The worst is `{names[0]}`, at {ratios[names[0]]:.1f} times. The slowest "
            f"first request is `{coldest}`, at {large[coldest]['first_ms']:.0f} ms."
        )
    parts = [
        _table(["Address", "Queries", "First, ms", "Median, ms", "Ratio"], visits),
        f"Small / large: {figures['data']} (seed {figures['seed']}), on {figures['database']}.",
        _features(_seconds(figures["small"]), _seconds(figures["large"])),
        "\n".join(lines),
    ]
    return "\n\n".join(parts)


def _seconds(study: dict[str, Any]) -> dict[str, dict[str, float]]:
    return study["seconds"] | {
        feature: {way: study["visits"][name]["median_ms"] / 1000 for way, name in zip(INTERFACES, names, strict=False)}
        for feature, names in READINGS.items()
    }


def _features(small: dict[str, dict[str, float]], large: dict[str, dict[str, float]]) -> str:
    def cell(feature: str, way: str) -> str:
        times = (study[feature][way] for study in (small, large) if way in study[feature])
        return " / ".join(f"{seconds:.0f}" if seconds >= 10 else f"{seconds:.2g}" for seconds in times) or "none"

    rows = ([feature, *(cell(feature, way) for way in INTERFACES)] for feature in small)
    return _table(["Seconds", "Page", "API", "Command", "Python"], rows)


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))

"""Charts as SVG, PNG and PDF. They are drawn in a process of their own, where they hold up no other thread."""

import base64
import json
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from evaluation.figures.parts import Spec

PNG_SCALE, PNG_PPI = 3, 300
MARGIN = 10
SECONDS_TO_START, SECONDS_A_CHART = 60, 2


def draw(specs: Sequence[Spec], kind: str) -> list[bytes]:
    if not specs:
        return []
    drawn = subprocess.run(
        [sys.executable, "-P", "-m", __name__, kind],
        input=json.dumps([_for_print(spec) for spec in specs]).encode(),
        stdout=subprocess.PIPE,
        check=True,
        timeout=SECONDS_TO_START + SECONDS_A_CHART * len(specs),
    )
    return [base64.b64decode(line) for line in drawn.stdout.splitlines()]


def _for_print(spec: Spec) -> Spec:
    """The width is the plot's own, so that long labels widen the picture and are not cut short."""
    config = spec["config"] | {"aria": False}
    for part in ("axisYDiscrete", "legend"):
        config[part] = config[part] | {"labelLimit": 420}
    return _without_links(spec) | {"config": config, "padding": MARGIN, "autosize": "pad"}


def _without_links(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _without_links(value) for key, value in part.items() if key != "href"}
    return [_without_links(value) for value in part] if isinstance(part, list | tuple) else part


def _convert(spec: Spec, kind: str) -> bytes:
    import vl_convert

    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    if kind == "png":
        return vl_convert.svg_to_png(svg, scale=PNG_SCALE * 72 / PNG_PPI, ppi=PNG_PPI)
    return vl_convert.svg_to_pdf(svg) if kind == "pdf" else svg.encode()


if __name__ == "__main__":
    for given in json.load(sys.stdin):
        print(base64.b64encode(_convert(given, sys.argv[1])).decode())

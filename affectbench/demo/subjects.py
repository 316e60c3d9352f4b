"""The six drawn subjects: their colours, the shape of their heads, and their hair."""

from dataclasses import dataclass, field

import numpy as np

from affectbench.demo.canvas import Colour, Points, curve, mirrored, mix, oval, rgb, symmetric


@dataclass(frozen=True, eq=False)
class Face:
    skin: Colour
    hair: Colour
    iris: Colour
    lips: Colour
    shirt: Colour
    backdrop: Colour
    half_width: float  # at the cheekbones
    jaw: float  # half the width at the jaw's corner
    chin: float  # how far below the middle of the head
    brow: float  # thickness
    hair_behind: list[Points] = field(repr=False)
    hair_in_front: list[Points] = field(repr=False)
    earrings: bool = False

    def shade(self, depth: float) -> Colour:
        """The skin in shadow, or in a crease."""
        return mix(self.skin, rgb("#42160e"), depth)


def _joined(*lines: Points) -> Points:
    """Curves that meet at corners."""
    return np.concatenate(lines)


def _both(shape: Points) -> list[Points]:
    return [shape, mirrored(shape)]


def _curls(half_width: float, half_height: float, y: float, radius: float, degrees: range) -> list[Points]:
    return [oval(half_width * np.sin(angle), y - half_height * np.cos(angle), radius) for angle in np.radians(degrees)]


_BOB = symmetric((0, -158), (92, -122), (124, -30), (132, 84), (92, 134), (0, 138))
_SIDE_PARTING = [
    _joined(
        curve((-34, -116), (20, -96), (78, -76), (102, -6)), curve((110, -20), (98, -104), (30, -146), (-40, -142))
    ),
    _joined(curve((-30, -118), (-78, -82), (-101, -6)), curve((-110, -20), (-96, -104), (-34, -146))),
]
_QUIFF = _joined(
    curve((-99, 4), (-93, -44), (-76, -96)),
    curve((-76, -96), (-20, -92), (40, -98), (72, -102)),
    curve((72, -102), (92, -52), (99, 4)),
    curve((103, -8), (109, -76), (84, -134), (20, -165), (-46, -163), (-88, -152)),
    curve((-80, -132), (-106, -86), (-103, -8)),
)
_CROP = _joined(
    curve((-102, 0), (-93, -48), (-80, -90), (-44, -100), (0, -101), (44, -100), (80, -90), (93, -48), (102, 0)),
    curve((105, -10), (107, -80), (74, -138), (0, -157), (-74, -138), (-107, -80), (-105, -10)),
)
_CENTRE_PARTING = _joined(
    curve((-1, -118), (42, -100), (82, -68), (98, -2)), curve((104, -12), (102, -84), (62, -136), (-1, -150))
)
_SWEPT_BACK = _joined(
    curve((-100, 4), (-92, -46), (-74, -100), (-40, -110), (0, -105), (40, -110), (74, -100), (92, -46), (100, 4)),
    curve((106, -10), (110, -76), (80, -132), (14, -156), (-68, -142), (-109, -80), (-106, -10)),
)

FACES = (
    Face(
        skin=rgb("#f7d2b8"),
        hair=rgb("#a8492a"),
        iris=rgb("#4c8a62"),
        lips=rgb("#d9766c"),
        shirt=rgb("#2f7f7a"),
        backdrop=rgb("#dcebe6"),
        half_width=98,
        jaw=74,
        chin=132,
        brow=8,
        hair_behind=[_BOB],
        hair_in_front=_SIDE_PARTING,
    ),
    Face(
        skin=rgb("#9a6544"),
        hair=rgb("#1d1718"),
        iris=rgb("#4a2a18"),
        lips=rgb("#70392f"),
        shirt=rgb("#e2a33b"),
        backdrop=rgb("#f4ead6"),
        half_width=102,
        jaw=86,
        chin=136,
        brow=10,
        hair_behind=[],
        hair_in_front=[_CROP],
    ),
    Face(
        skin=rgb("#f0cba2"),
        hair=rgb("#26222c"),
        iris=rgb("#4e3222"),
        lips=rgb("#d26f68"),
        shirt=rgb("#c8524f"),
        backdrop=rgb("#f6e3df"),
        half_width=99,
        jaw=76,
        chin=128,
        brow=7.5,
        hair_behind=[oval(0, -148, 42, 32)],
        hair_in_front=_both(_CENTRE_PARTING),
        earrings=True,
    ),
    Face(
        skin=rgb("#d9a273"),
        hair=rgb("#3f2a1e"),
        iris=rgb("#5c3b1c"),
        lips=rgb("#b06853"),
        shirt=rgb("#3f68ad"),
        backdrop=rgb("#dfe7f4"),
        half_width=98,
        jaw=79,
        chin=138,
        brow=11,
        hair_behind=[],
        hair_in_front=[_QUIFF],
    ),
    Face(
        skin=rgb("#b67a52"),
        hair=rgb("#2b1b19"),
        iris=rgb("#3f2416"),
        lips=rgb("#8f403d"),
        shirt=rgb("#7b5aa6"),
        backdrop=rgb("#e9e2f2"),
        half_width=97,
        jaw=73,
        chin=131,
        brow=8,
        hair_behind=[oval(0, -42, 124, 114), *_curls(118, 108, -42, 31, range(-132, 133, 22))],
        hair_in_front=_curls(100, 80, -38, 22, range(-80, 81, 16)),
        earrings=True,
    ),
    Face(
        skin=rgb("#efc0a5"),
        hair=rgb("#8d8e96"),
        iris=rgb("#4f7fa8"),
        lips=rgb("#c47c70"),
        shirt=rgb("#56704a"),
        backdrop=rgb("#e7ecda"),
        half_width=101,
        jaw=88,
        chin=136,
        brow=11,
        hair_behind=[],
        hair_in_front=[_SWEPT_BACK],
    ),
)

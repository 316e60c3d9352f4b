"""One frame of a drawn face. Lengths are in pixels of the finished picture, from the middle of the head."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from affectbench.demo.canvas import SIZE, Canvas, Points, between, confined, curve, mirrored, mix, oval, rgb, symmetric
from affectbench.demo.expressions import Pose
from affectbench.demo.subjects import Face

WHITE, INK, BLUSH, GOLD = rgb("#fffdf9"), rgb("#2a1a1a"), rgb("#e8584f"), rgb("#f2c14e")
THROAT, TONGUE, TOOTH_GAP = rgb("#481a20"), rgb("#dd6b70"), rgb("#a89792")
EYE_X, EYE_Y, EYE_HALF_WIDTH = 43, -6, 22

ACROSS = -np.cos(np.linspace(0, np.pi, 25))  # -1 to 1, closer together at the corners of an eye or the mouth
ARCH = 1 - ACROSS**2
SIDES = (-1, 1)


def draw_frame(face: Face, pose: Pose) -> Image.Image:
    """The face in this pose, as a square RGB picture marked as simulated."""
    canvas = Canvas(face.backdrop)
    angle = 0.07 * pose.tilt
    x, y = 6 * pose.turn + 90 * angle, 5 * pose.nod  # the head swings about the neck

    canvas.place(x, y, angle)
    for shape in face.hair_behind:
        canvas.fill(shape, mix(face.hair, INK, 0.22))
    canvas.place()
    _shoulders(canvas, face)
    canvas.place(x, y, angle)
    _head(canvas, face, pose)
    for shape in face.hair_in_front:
        canvas.fill(shape, face.hair)

    # The features move further than the outline, which makes a flat head seem to turn.
    canvas.place(x + 6 * pose.turn, y + 5 * pose.nod, angle)
    for side in SIDES:
        _cheek(canvas, face, pose, side)
    _creases(canvas, face, pose)
    for side in SIDES:
        _eye(canvas, face, pose, side)
        _brow(canvas, face, pose, side)
    _nose(canvas, face, pose)
    _mouth(canvas, face, pose)

    picture = canvas.picture()
    picture.paste(mix(face.backdrop, INK, 0.7), (12, 10), _mark())
    return picture


@cache
def _mark() -> Image.Image:
    mask = Image.new("L", (SIZE // 4, 16))
    ImageDraw.Draw(mask).text((0, 0), "SIMULATED", fill=255, font=ImageFont.load_default(12))
    return mask


def _shoulders(canvas: Canvas, face: Face) -> None:
    shoulders = curve((-158, 212), (-126, 170), (-52, 148), (52, 148), (126, 170), (158, 212))
    canvas.fill(shoulders, face.shirt)
    canvas.fill(oval(0, 160, 56, 33), mix(face.shirt, INK, 0.22))
    canvas.fill(curve((-40, 90), (-42, 130), (-41, 164), (0, 183), (41, 164), (42, 130), (40, 90)), face.shade(0.17))


def _head(canvas: Canvas, face: Face, pose: Pose) -> None:
    width = face.half_width
    for side in SIDES:
        ear = side * (width + 2) - 2 * pose.turn
        canvas.fill(oval(ear, 12, 14, 22), face.shade(0.07))
        canvas.fill(oval(ear + side * 2, 12, 6, 12), face.shade(0.2))
        if face.earrings:
            canvas.fill(oval(ear + side * 3, 37, 6), GOLD)
    drop = 13 * pose.jaw_drop + 3 * pose.lips_part + 2 * pose.nod
    jaw = face.jaw + 4 * pose.cheek_raise + 3 * pose.lip_stretch - 3 * pose.jaw_drop
    chin = (3 * pose.turn, face.chin + drop)
    outline = symmetric((0, -134), (68, -112), (width - 2, -50), (width - 1, 26), (jaw, 92 + drop / 2), chin)
    canvas.fill(outline, face.skin)


def _cheek(canvas: Canvas, face: Face, pose: Pose, side: int) -> None:
    raised = pose.cheek_raise
    flush = mix(face.skin, BLUSH, 0.13 + 0.15 * raised)
    canvas.fill(oval(side * 62, 40 - 9 * raised, 18 + 2 * raised, 11 + 2 * raised), flush)


def _creases(canvas: Canvas, face: Face, pose: Pose) -> None:
    def crease(line: Points, depth: float, width: float = 3) -> None:
        if depth > 0.05:
            canvas.stroke(line, width, face.shade(0.4 * depth))

    reach = 24 + 22 * max(pose.outer_brow_raise, 0)
    for y, share in ((-77, 1), (-86, 0.75)):
        crease(
            curve((-reach * share, y + 3), (0, y - 1), (reach * share, y + 3)), 0.8 * pose.inner_brow_raise - 0.2, 2.4
        )
    for y, half_width in ((-8, 9), (0, 11), (8, 12)):
        crease(curve((-half_width, y + 3), (0, y - 1), (half_width, y + 3)), 1.2 * pose.nose_wrinkle)
    crease(curve((-13, 107), (0, 102), (13, 107)), 0.7 * pose.chin_raise)
    for side in SIDES:
        flip = (side, 1)
        crease(curve((8, -47), (5, -36), (6, -24)) * flip, 1.4 * pose.brow_lower - 0.2)
        crease(curve((20, 23), (37, 42), (46, 70)) * flip, pose.upper_lip_raise, 3.6)
        crease(curve((44, 50), (53, 56), (56, 66)) * flip, pose.corner_pull)
        crease(curve((27, 13), (43, 11), (61, 14)) * flip, 0.6 * max(pose.cheek_raise, pose.lid_tighten), 2.4)


def _eye(canvas: Canvas, face: Face, pose: Pose, side: int) -> None:
    wide = max(pose.upper_lid_raise, 0)
    centre = side * EYE_X
    x = centre + EYE_HALF_WIDTH * ACROSS
    roundness = ARCH ** (0.8 - 0.25 * wide)
    # The upper lid follows the brow: down towards the nose in a glare, and up there in distress.
    slant = 0.55 * (pose.inner_brow_raise - pose.outer_brow_raise) * (1 - wide) - 0.7 * pose.brow_lower
    top = (14 + 8 * pose.upper_lid_raise - 3 * pose.lid_tighten) * roundness * (1 - slant * side * ACROSS)
    bottom = (10 + 6 * wide - 6.5 * pose.cheek_raise - 5 * pose.lid_tighten) * roundness
    corners = EYE_Y + 3 * slant * side * ACROSS
    lower = np.column_stack([x, corners + bottom])
    upper = np.column_stack([x, corners - top + (top + bottom) * pose.blink])

    if pose.blink < 0.9:
        canvas.fill(between(upper, lower), WHITE)
        look_x, look_y = centre - side - 3 * pose.turn, EYE_Y - 2 - pose.nod
        canvas.fill(confined(oval(look_x, look_y, 11 - 1.5 * wide), upper, lower), face.iris)
        canvas.fill(confined(oval(look_x, look_y, 6 - wide), upper, lower), INK)
        canvas.fill(confined(oval(look_x + 3.5, look_y - 3, 2.6), upper, lower), WHITE)
    canvas.stroke(lower, 1.5, face.shade(0.45))
    canvas.stroke(upper, 3.8, INK)


def _brow(canvas: Canvas, face: Face, pose: Pose, side: int) -> None:
    inner, outer, lower = pose.inner_brow_raise, pose.outer_brow_raise, pose.brow_lower
    line = curve(
        (side * (18 - 7 * lower), -39 - 23 * inner + 20 * lower + 4 * pose.nose_wrinkle),
        (side * (45 - 4 * lower), -45 - 6 * inner - 18 * outer + 12 * lower + 5 * pose.nose_wrinkle),
        (side * (71 - 2 * lower), -37 + 2 * inner - 14 * outer - 5 * lower + 8 * pose.nose_wrinkle),
    )
    colour = mix(face.hair, INK, 0.3)
    canvas.stroke(line, face.brow, colour)


def _nose(canvas: Canvas, face: Face, pose: Pose) -> None:
    y = 40 - 7 * pose.nose_wrinkle
    wing = 15 + 3 * max(pose.nose_wrinkle, pose.lip_funnel, pose.corner_pull / 2)
    lift = 4 * pose.nose_wrinkle
    canvas.fill(symmetric((0, y - 24), (8, y - 12), (wing, y - lift), (0, y + 5)), face.shade(0.09))
    nostril = np.array([(9, y + 2 - lift / 2), (wing, y - 3 - lift)])
    canvas.stroke(curve(*mirrored(nostril)[::-1], (0, y + 5), *nostril), 3.4, face.shade(0.45))


def _mouth(canvas: Canvas, face: Face, pose: Pose) -> None:
    half_width = 29 + 17 * pose.corner_pull + 15 * pose.lip_stretch + 6 * pose.lip_funnel - 9 * pose.jaw_drop
    half_width += 3 * pose.corner_depress + 4 * pose.upper_lip_raise
    sag = -2 - 10 * pose.corner_pull + 16 * pose.corner_depress + 14 * pose.lip_stretch + 5 * pose.lip_funnel
    y = 76 + 10 * pose.jaw_drop - 5 * pose.corner_pull - 4 * pose.chin_raise + sag * ACROSS**2
    x = half_width * ACROSS

    # A parted mouth is pointed at the corners; a dropped jaw rounds it, and bared teeth square it.
    fullness = ARCH ** (0.75 - 0.25 * min(1, pose.jaw_drop + pose.lip_stretch) - 0.45 * pose.lip_funnel)
    sneer = 15 * pose.upper_lip_raise * (0.9 + 0.7 * ACROSS)
    rise = (17 * pose.jaw_drop + 9 * pose.lip_funnel + 6 * pose.lip_stretch - 4 * pose.corner_pull + sneer) * fullness
    fall = np.maximum((23 * pose.lips_part + 21 * pose.jaw_drop) * fullness, -rise)
    upper, lower = np.column_stack([x, y - rise]), np.column_stack([x, y + fall])
    gap = float((rise + fall).max())

    thickness = (6 - 1.5 * min(1, gap / 20)) * np.sqrt(ARCH)
    bow = 1 - 0.3 * np.exp(-((ACROSS / 0.16) ** 2))
    outer = x * (1 + 3 / half_width)
    above, below = y - rise - thickness * bow, y + fall + 1.3 * thickness
    canvas.fill(between(np.column_stack([outer, above]), np.column_stack([outer, below])), face.lips)
    if gap > 2:
        canvas.fill(between(upper, lower), THROAT)
        _teeth_and_tongue(canvas, pose, upper, lower)
    canvas.stroke(upper, 2.6 - min(1.4, gap / 8), THROAT)


def _teeth_and_tongue(canvas: Canvas, pose: Pose, upper: Points, lower: Points) -> None:
    middle = len(upper) // 2
    top, bottom = upper[middle, 1], lower[middle, 1]
    tongue = oval(0, bottom, 0.55 * upper[-1, 0], 0.3 * (bottom - top))
    canvas.fill(confined(tongue, upper, lower), TONGUE)
    if pose.lip_funnel > 0.05:
        canvas.fill(between(upper, lower), WHITE)
        canvas.stroke(((upper + lower) / 2)[2:-2], 2, TOOTH_GAP)
        for column in (8, 10, 12, 14, 16):
            canvas.stroke(curve(upper[column], lower[column]), 1.2, TOOTH_GAP)
        return
    shown = 9 + 2 * pose.corner_pull - 3 * pose.jaw_drop - 3 * pose.lip_stretch
    canvas.fill(confined(between(upper[4:-4], np.add(upper[4:-4], (0, shown))), upper, lower), WHITE)
    if pose.lip_stretch > 0.05:
        lower_teeth = between(lower[6:-6] - (0, 5 * pose.lip_stretch), lower[6:-6])
        canvas.fill(confined(lower_teeth, upper, lower), WHITE)

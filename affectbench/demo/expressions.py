"""Facial movements, named after the action units (AU) of the Facial Action Coding System, and six stylised emotions."""

from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

FRAME_RATE = 25
DURATION_S = 2
ONSET_S, APEX_S = 0.4, 1.2


def risen(time_s: ArrayLike) -> NDArray[np.float64]:
    """How far a clip's expression has come, from 0 before its onset to 1 from its apex on."""
    return (1 - np.cos(np.interp(np.asarray(time_s), [ONSET_S, APEX_S], [0, np.pi]))) / 2


@dataclass(frozen=True)
class Pose:
    """A face at one instant. Movements run from 0 (at rest) to 1; all zeros is neutral."""

    inner_brow_raise: float = 0  # AU 1
    outer_brow_raise: float = 0  # AU 2
    brow_lower: float = 0  # AU 4
    upper_lid_raise: float = 0  # AU 5; below zero the lids droop
    cheek_raise: float = 0  # AU 6
    lid_tighten: float = 0  # AU 7
    nose_wrinkle: float = 0  # AU 9
    upper_lip_raise: float = 0  # AU 10
    corner_pull: float = 0  # AU 12
    corner_depress: float = 0  # AU 15
    chin_raise: float = 0  # AU 17
    lip_stretch: float = 0  # AU 20
    lip_funnel: float = 0  # AU 22: square lips over clenched teeth
    lips_part: float = 0  # AU 25
    jaw_drop: float = 0  # AU 26
    blink: float = 0  # AU 45
    turn: float = 0  # the head, -1 to 1: to the viewer's right
    nod: float = 0  # downwards
    tilt: float = 0  # clockwise

    def __add__(self, other: "Pose") -> "Pose":
        return Pose(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    def __mul__(self, share: float) -> "Pose":
        return Pose(*(movement * share for movement in astuple(self)))


APEX = {
    "anger": Pose(brow_lower=1, upper_lid_raise=0.15, lid_tighten=0.45, lip_funnel=1, lips_part=0.55, nod=0.6),
    "disgust": Pose(
        brow_lower=0.4,
        upper_lid_raise=-0.55,
        lid_tighten=0.9,
        cheek_raise=0.4,
        nose_wrinkle=1,
        upper_lip_raise=1,
        corner_depress=0.7,
        lips_part=0.2,
        turn=-0.9,
        nod=-0.4,
        tilt=-0.6,
    ),
    "fear": Pose(
        inner_brow_raise=1,
        outer_brow_raise=0.35,
        brow_lower=0.2,
        upper_lid_raise=1,
        lip_stretch=1,
        lips_part=0.55,
        jaw_drop=0.15,
        turn=0.4,
        nod=-0.2,
    ),
    "happiness": Pose(
        inner_brow_raise=0.25,
        outer_brow_raise=0.25,
        upper_lid_raise=0.25,
        cheek_raise=1,
        corner_pull=1,
        lips_part=1,
        tilt=0.6,
    ),
    "sadness": Pose(
        inner_brow_raise=0.75,
        outer_brow_raise=-0.35,
        brow_lower=0.15,
        upper_lid_raise=-0.55,
        corner_depress=1,
        chin_raise=1,
        nod=0.9,
        tilt=-0.6,
    ),
    "surprise": Pose(inner_brow_raise=0.85, outer_brow_raise=1, upper_lid_raise=0.9, jaw_drop=1, nod=-0.5),
}
EMOTIONS = tuple(APEX)

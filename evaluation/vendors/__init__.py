"""Classifiers' outputs, from their files to the outputs table. No Django. `score_outputs` is the way in.

To add a format, write a module with a `FORMAT` (see `base.Format`) and list it in `registry.FORMATS`.
"""

from annotation.scheme import SIX_EMOTIONS
from evaluation.vendors.base import Frames, Options
from evaluation.vendors.scales import SCALES, UnclearScaleError
from evaluation.vendors.scoring import Scored, score_outputs

__all__ = ["SCALES", "SIX_EMOTIONS", "Frames", "Options", "Scored", "UnclearScaleError", "score_outputs"]

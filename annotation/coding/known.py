"""Where the known-answer clips fall in one coder's sequence."""

import random

from django.conf import settings

from annotation.coding.sql import CoderRow
from annotation.rounds.protocol_parts import KnownAnswer

SPREAD_PER_CLIP = 10  # where others may take the rest of the clips, so that the coder's share is unknown


def known_answers_due(coder: CoderRow, reached: int, total: int) -> list[KnownAnswer]:
    """Those that come within the coder's first `reached` ordinary clips, of `total`. The same at every call."""
    protocol = coder.protocol
    if protocol.quota and not protocol.clips_per_coder:
        total = min(total, SPREAD_PER_CLIP * len(protocol.known_answers))
    chance = random.Random(f"{settings.SECRET_KEY}:{coder.id}")
    order = chance.sample(protocol.known_answers, len(protocol.known_answers))
    positions = sorted(chance.randint(1, max(total, 1)) for _ in order)
    return [known for known, position in zip(order, positions, strict=True) if position <= reached]

"""What each flag is called, and the rule that raises it, in words."""

from typing import NamedTuple


class Flag(NamedTuple):
    title: str
    rule: str


FLAGS = {
    "known": Flag("Known answers", "Fewer than 80% of the known-answer clips are right."),
    "agreement": Flag("Low agreement", "Agreement is under 80% of what the others reach together on the same clips."),
    "speed": Flag("Fast", "Most decisions take under half of the round's median time."),
    "repeats": Flag(
        "Repeats",
        "One label comes in a run too long for chance, or its share is nearer to 100% than to the other coders'.",
    ),
    "timing": Flag("Timing", "Over 20% of trials have a timing flag, such as a hidden tab."),
    "failures": Flag("Playback", "Over 10% of clips failed to play."),
}

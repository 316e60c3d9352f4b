"""What to tell a researcher whose study cannot yet fill a page."""

from evaluation.figures.parts import Gap

NO_CLIPS = Gap("No clips yet", "Results need clips: add videos, or a table that names them.", "Add clips", "clips")
NO_JUDGEMENTS = Gap(
    "No judgements yet",
    "Nobody has judged these clips. Open a round and share its link, or import judgements made elsewhere.",
    "Open a round",
    "rounds",
)
NO_CLASSIFIERS = Gap(
    "No classifiers yet",
    "Upload a classifier's outputs, per frame or per clip, to see it beside the coders.",
    "Upload outputs",
    "classifiers",
)
ONE_CLASSIFIER = Gap(
    "One classifier only", "Agreement among classifiers needs at least two.", "Upload outputs", "classifiers"
)
NO_REFERENCE = Gap(
    "Nothing to score against",
    "An answer is right or wrong only against a clip's intended label, or the consensus of its coders. "
    "Add intended labels in a clip table, or gather judgements from two or more coders.",
    "Add a clip table",
    "clips",
)
NO_CONFIDENCE = Gap(
    "No confidence-weighted labels",
    "These judgements carry no confidence rating, so votes cannot be weighted by it.",
)

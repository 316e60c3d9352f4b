"""The word list that Affectbench ships. It is model-written and not validated, and copies no published list."""

from collections.abc import Sequence

import pandas as pd

# Each key holds the names that a scheme may give the label. Words that cut across labels, such as "upset" or
# "shocked and scared", are left for a person.
_WORDS = {
    "happiness happy joy": "amused, amusement, cheerful, content, contented, delight, delighted, elated, enjoying, "
    "enjoyment, glad, happy, happiness, joy, joyful, laughing, pleased, pleasure, satisfied",
    "sadness sad": "dejected, depressed, despair, downcast, gloomy, grief, heartbroken, melancholy, miserable, "
    "sad, sadness, sorrow, sorrowful, unhappy",
    "anger angry": "anger, angry, annoyance, annoyed, cross, enraged, furious, fury, irate, irritated, irritation, "
    "outraged, rage",
    "fear afraid scared fearful": "afraid, dread, fear, fearful, fright, frightened, panic, panicked, scared, "
    "terrified, terror",
    "disgust disgusted": "disgust, disgusted, distaste, grossed out, nauseated, repelled, repulsed, revolted, "
    "revulsion, sickened",
    "surprise surprised": "amazed, amazement, astonished, astonishment, astounded, startled, surprise, surprised, "
    "taken aback",
    "confused confusion": "baffled, bewildered, confused, confusion, mystified, perplexed, puzzled, puzzlement",
    "interested interest": "absorbed, attentive, curiosity, curious, engaged, engrossed, fascinated, interest, "
    "interested, intrigued",
    "bored boredom": "bored, boredom, listless, tedium, uninterested",
    "annoyed annoyance irritation": "annoyance, annoyed, cross, exasperated, frustrated, frustration, impatient, "
    "irked, irritated, irritation",
    "neutral": "blank, calm, emotionless, expressionless, impassive, neutral, no emotion, no expression",
}


def label_for(category: str, labels: Sequence[str]) -> str | None:
    """The label that a list's category stands for: by its name, a half of `Interest/Enthusiasm`, or a synonym."""
    name = category.strip().casefold()
    halves = {half.strip() for half in name.split("/")}
    synonyms = {other for names in _WORDS if halves & set(names.split()) for other in names.split()}
    for names in ({name}, halves, synonyms):
        if found := [label for label in labels if label.casefold() in names]:
            return found[0] if len(found) == 1 else None
    return None


def shipped_words(labels: Sequence[str]) -> pd.DataFrame:
    """`word` and `label`, for those labels that the scheme has."""
    meant = {names: label_for(names.split()[0], labels) for names in _WORDS}
    rows = [(word, label) for names, label in meant.items() if label for word in _WORDS[names].split(", ")]
    return pd.DataFrame(rows, columns=["word", "label"], dtype="str")

"""Maps classifiers' names for emotions to a study's labels."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from annotation import synonyms
from foundation.errors import InputError
from foundation.tables import column_key, listed, quoted

MAX_LABELS = 100
EMOTION_OF = synonyms.EMOTION_OF | {"surprisepositive": "surprise", "surprisenegative": "surprise"}  # Hume's two
_AFFIX = r"(?:p|prob|proba|probability|score|scores|share|emotion|emotions|evidence|confidence|percent|pct)"
_AFFIXES = re.compile(rf"^(?:{_AFFIX}[\W_]+)+|(?:[\W_]{{1,3}}{_AFFIX}){{1,3}}\W?$", re.IGNORECASE)


def emotion_of(name: str) -> str | None:
    """The common name of the emotion that a label or a column of scores stands for."""
    return EMOTION_OF.get(column_key(_AFFIXES.sub("", name[:200])))


class LabelMap:
    """A name means the label that the user chose for it, else the label spelled like it, else its synonym."""

    def __init__(
        self, labels: Sequence[str], escape: str | None = None, chosen: Mapping[str, str | None] | None = None
    ) -> None:
        self.labels = list(labels)
        self._exact = {label.casefold(): label for label in labels}
        if not labels or len(self._exact) < len(labels):
            raise InputError("Give at least one label to score, and each only once.")
        self._spelled = {column_key(label): label for label in [*filter(None, [escape]), *labels]}
        self._chosen: dict[str, str | None] = {}
        for name, label in (chosen or {}).items():
            if label and column_key(label) not in self._spelled:
                raise InputError(f"{quoted(name)} cannot mean {quoted(label)}: the labels are {listed(self.labels)}.")
            self._chosen[column_key(name)] = self._spelled[column_key(label)] if label else None
        self.keys = frozenset({*EMOTION_OF, *self._spelled, *self._chosen})
        self._key_of: dict[str, str | None] = {}
        self.label = cache(self._label)  # asked again for each column of each file

    def is_emotion(self, name: str) -> bool:
        """Whether a column of this name holds a label's scores, scored in this study or not."""
        return self._key(name) is not None

    def spelled(self, name: str) -> str | None:
        """The label of this name, whatever the user has chosen the name to mean."""
        return self._exact.get(name.casefold()) or self._spelled.get(column_key(name))

    def is_chosen(self, name: str) -> bool:
        return self._key(name) in self._chosen

    def _label(self, name: str) -> str | None:
        """The scored label or the escape label that `name` means."""
        key = self._key(name)
        if name.casefold() in self._exact and key not in self._chosen:
            return self._exact[name.casefold()]
        if key is None or key in self._chosen:
            return self._chosen.get(key or "")
        if key in self._spelled:
            return self._spelled[key]
        alike = [label for own, label in self._spelled.items() if EMOTION_OF.get(own) == EMOTION_OF[key]]
        return alike[0] if len(alike) == 1 else None

    def _key(self, name: str) -> str | None:
        if name not in self._key_of:
            spellings = (column_key(name), column_key(_AFFIXES.sub("", name[:200])))
            self._key_of[name] = next(filter(self.keys.__contains__, spellings), None)
        return self._key_of[name]

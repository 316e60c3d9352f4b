"""Reads ELAN's .eaf. Nothing that the file names is ever opened or fetched."""

import re
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from annotation.elan.choices import ChoiceNeededError, Choices, SpanFile, choose_tier
from annotation.names import clip_key, names_video
from annotation.segments.spans import MAX_LABEL_LENGTH, Span, seconds
from foundation.errors import InputError
from foundation.tables import listed, quoted

SECONDS_PER_UNIT = {
    "milliseconds": Fraction(1, 1000),
    "PAL-frames": Fraction(1, 25),
    "NTSC-frames": Fraction(1001, 30000),
}
_WHOLE_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,15}\s*")


@dataclass(frozen=True)
class Annotation:
    name: str
    value: str
    slots: tuple[str, str] | None  # None for a reference annotation, which has the times of its `parent`
    parent: str
    previous: str


class Document:
    def __init__(self, data: bytes, file: str) -> None:
        self.file = file
        root = self._parse(data)
        header = root.find("HEADER")
        self._header = Element("HEADER") if header is None else header
        self._slots = self._read_slots(root)
        self._by_name: dict[str, Annotation] = {}
        self._anchors: dict[str, Annotation] = {}
        self.tiers: dict[str, list[Annotation]] = {}
        for tier in root.iterfind("TIER"):
            if (name := tier.get("TIER_ID", "")) in self.tiers:
                raise self._damaged(f"Two tiers are named {quoted(name)}.")
            self.tiers[name] = [self._annotation(element) for element in tier.iterfind("ANNOTATION/*")]

    def spans(self, choices: Choices) -> SpanFile:
        tier = choose_tier({name: len(own) for name, own in self.tiers.items()}, choices.tier, self.file)
        offset = self._offset(choices)
        groups: dict[str, list[Annotation]] = defaultdict(list)
        for annotation in self.tiers[tier]:
            groups[self._anchor(annotation).name].append(annotation)
        spans, unaligned = [], []
        for anchor, group in groups.items():
            begin, end = self._times(self._by_name[anchor])
            if begin is None or end is None:
                unaligned += [f"{each.name}: {each.value}" if each.value else each.name for each in group]
                continue
            text = " ".join(filter(None, (each.value for each in _in_order(group))))
            label, note = (text, "") if len(text) <= MAX_LABEL_LENGTH else (text[: MAX_LABEL_LENGTH - 1] + "…", text)
            origin = f"Annotation {quoted(group[0].name)} of the tier {quoted(tier)}"
            spans.append(Span(float(begin + offset), float(end + offset), label, note, origin=origin))
        if not spans:
            message = f"No annotation of the tier {quoted(tier)} is aligned to a time. Align them, or choose another."
            raise InputError(message, file=self.file)
        joined = sum(len(group) for group in groups.values() if len(group) > 1)
        moved = f"The file's media offset of {seconds(float(offset))} was added to every time." if offset else ""
        warnings = [
            moved,
            f"Left out, as not aligned to a time ({len(unaligned):,}): {listed(unaligned)}." if unaligned else "",
            f"{joined:,} annotations share their parent's time, and were joined into one segment a parent."
            if joined
            else "",
        ]
        advice = f"{moved} Check that the file belongs to this recording.".strip()
        return SpanFile(spans, tier, list(filter(None, warnings)), advice)

    def _parse(self, data: bytes) -> Element:
        try:
            root = fromstring(data, forbid_dtd=True)
        except DefusedXmlException as error:
            message = "This XML declares a document type or entities, which ELAN never writes. Remove its <!DOCTYPE>."
            raise InputError(message, file=self.file) from error
        except (ParseError, LookupError, ValueError) as error:
            raise self._damaged(f"This is not well-formed XML: {str(error)[:200]}.") from error
        if root.tag != "ANNOTATION_DOCUMENT":
            raise InputError("This XML is no ELAN document. Choose an .eaf file or a table.", file=self.file)
        return root

    def _damaged(self, cause: str) -> InputError:
        return InputError(f"{cause} Correct it, or save the file from ELAN again.", file=self.file)

    def _number(self, text: str, what: str) -> int:
        if not _WHOLE_NUMBER.fullmatch(text):
            raise self._damaged(f"{what} is {quoted(text)}, which is no whole number.")
        return int(text)

    def _read_slots(self, root: Element) -> dict[str, Fraction | None]:
        if (units := self._header.get("TIME_UNITS", "milliseconds")) not in SECONDS_PER_UNIT:
            raise self._damaged(f"The time units {quoted(units)} are none of {listed(list(SECONDS_PER_UNIT))}.")
        slots: dict[str, Fraction | None] = {}
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):
            name, value = slot.get("TIME_SLOT_ID", ""), slot.get("TIME_VALUE")
            if name in slots:
                raise self._damaged(f"Two time slots are named {quoted(name)}.")
            count = None if value is None else self._number(value, f"The time of the slot {quoted(name)}")
            slots[name] = None if count is None else count * SECONDS_PER_UNIT[units]
        return slots

    def _annotation(self, element: Element) -> Annotation:
        if (name := element.get("ANNOTATION_ID", "")) in self._by_name:
            raise self._damaged(f"Two annotations are named {quoted(name)}.")
        slots = (element.get("TIME_SLOT_REF1", ""), element.get("TIME_SLOT_REF2", ""))
        self._by_name[name] = Annotation(
            name,
            element.findtext("ANNOTATION_VALUE", "").strip(),
            None if element.tag == "REF_ANNOTATION" else slots,
            element.get("ANNOTATION_REF", ""),
            element.get("PREVIOUS_ANNOTATION", ""),
        )
        return self._by_name[name]

    def _anchor(self, annotation: Annotation) -> Annotation:
        """The annotation with time slots that this one leads up to. No reference is followed twice."""
        passed: set[str] = set()
        while (annotation := self._anchors.get(annotation.name, annotation)).slots is None:
            if annotation.name in passed:
                raise self._damaged(f"The annotation {quoted(annotation.name)} refers to itself, in a cycle.")
            if annotation.parent not in self._by_name:
                names = quoted(annotation.name), quoted(annotation.parent)
                raise self._damaged("The annotation {} refers to {}, which is missing.".format(*names))
            passed.add(annotation.name)
            annotation = self._by_name[annotation.parent]
        self._anchors |= dict.fromkeys(passed, annotation)
        return annotation

    def _times(self, anchor: Annotation) -> list[Fraction | None]:
        try:
            return [self._slots[slot] for slot in anchor.slots or ()]
        except KeyError as error:
            raise self._damaged(f"The annotation {quoted(anchor.name)} names a time slot that is missing.") from error

    def _offset(self, choices: Choices) -> Fraction:
        """Media time is annotation time plus this. It is in milliseconds, whatever the slots' units."""
        linked = [
            (
                unquote(media.get("MEDIA_URL", "")).replace("\\", "/").rpartition("/")[2],
                Fraction(self._number(media.get("TIME_ORIGIN", "0"), "A media offset"), 1000),
            )
            for media in self._header.iterfind("MEDIA_DESCRIPTOR")
        ]
        if len({offset for _, offset in linked}) < 2:
            return linked[0][1] if linked else Fraction(0)
        if len(dict(linked)) < len(linked):  # namesakes from several folders
            linked = [(f"{name} ({number})", offset) for number, (name, offset) in enumerate(linked, 1)]
        if choices.media:
            fitting = {offset for name, offset in linked if name == choices.media}
        else:
            key = choices.video and clip_key(choices.video)
            fitting = {offset for name, offset in linked if names_video(name) and clip_key(name) == key}
        if len(fitting) == 1:
            return fitting.pop()
        options = {name: f"{name} (offset {seconds(float(offset))})" for name, offset in linked}
        message = f"Its media have different offsets. Choose the one that is this video: {listed([*options.values()])}."
        raise ChoiceNeededError(message, file=self.file, choice="media", options=options)


def _in_order(siblings: list[Annotation]) -> list[Annotation]:
    """As each names the one before it; as in the file where that makes no single chain."""
    following = {each.previous: each for each in siblings}
    chain, name = [], ""
    while name in following:
        chain.append(following.pop(name))
        name = chain[-1].name
    return chain if len(chain) == len(siblings) else siblings

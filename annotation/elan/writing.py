"""Writes tiers of segments as an EAF 3.0 document. No Django."""

import heapq
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import count
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from annotation.segments.spans import Span
from annotation.video import frames_in

SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
ALIGNED, NOTE, ASSOCIATION = "segment", "note", "Symbolic_Association"
_NOT_XML = re.compile("[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]")


class _Entry(NamedTuple):
    begin_ms: int
    end_ms: int
    label: str
    note: str


def write_eaf(
    tiers: Iterable[tuple[str, Sequence[Span]]], frame_times: np.ndarray, *, video: str, author: str, date: datetime
) -> bytes:
    """Overlapping spans go on in a numbered tier, since ELAN allows no overlap in one. Notes get a child tier."""
    document = _Writer(video, author, date)
    for name, spans in tiers:
        entries = []
        for span in spans:
            begin, end = (milliseconds(time, frame_times) for time in (span.begin_s, span.end_s))
            entries.append(_Entry(begin, max(end, begin + 1), span.label, span.note))
        for lane in _lanes(entries):
            document.add_tier(name, lane)
    return document.finish()


def milliseconds(time_s: float, frame_times: np.ndarray) -> int:
    """The millisecond below or, where that would pass a frame's start, the one above."""
    below = math.floor(round(time_s * 1000, 6))
    return below + 1 if frames_in(frame_times, below / 1000, time_s) else below


def _lanes(entries: list[_Entry]) -> list[list[_Entry]]:
    """Each entry goes into the first lane that is free."""
    lanes: list[list[_Entry]] = []
    busy: list[tuple[int, int]] = []  # until when, and which lane
    free: list[int] = []
    for entry in sorted(entries):
        while busy and busy[0][0] <= entry.begin_ms:
            heapq.heappush(free, heapq.heappop(busy)[1])
        if not free:
            free.append(len(lanes))
            lanes.append([])
        lane = heapq.heappop(free)
        lanes[lane].append(entry)
        heapq.heappush(busy, (entry.end_ms, lane))
    return lanes


class _Writer:
    def __init__(self, video: str, author: str, date: datetime) -> None:
        about = {"AUTHOR": author, "DATE": date.isoformat(timespec="seconds"), "FORMAT": "3.0", "VERSION": "3.0"}
        self.root = Element("ANNOTATION_DOCUMENT", about | SCHEMA)
        self.header = SubElement(self.root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
        file = quote(video, safe="")
        urls = {"MEDIA_URL": f"file:///{file}", "RELATIVE_MEDIA_URL": f"./{file}"}
        SubElement(self.header, "MEDIA_DESCRIPTOR", urls, MIME_TYPE="video/mp4")
        self.order = SubElement(self.root, "TIME_ORDER")
        self.slots: list[int] = []
        self.annotations = 0
        self.names: set[str] = set()
        self.numbered: dict[str, Iterator[int]] = {}

    def add_tier(self, name: str, entries: list[_Entry]) -> None:
        tier = self._tier(name, ALIGNED)
        notes = None
        for entry in entries:
            slots = {"TIME_SLOT_REF1": self._slot(entry.begin_ms), "TIME_SLOT_REF2": self._slot(entry.end_ms)}
            parent = self._annotation(tier, "ALIGNABLE_ANNOTATION", entry.label, slots)
            if entry.note:
                if notes is None:
                    notes = self._tier(f"{tier.get('TIER_ID')}: notes", NOTE, PARENT_REF=tier.attrib["TIER_ID"])
                self._annotation(notes, "REF_ANNOTATION", entry.note, {"ANNOTATION_REF": parent})

    def finish(self) -> bytes:
        SubElement(self.header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(self.annotations)
        for number, time in sorted(enumerate(self.slots, 1), key=lambda slot: slot[1]):
            SubElement(self.order, "TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(time))
        SubElement(self.root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=ALIGNED, TIME_ALIGNABLE="true")
        SubElement(
            self.root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=NOTE, TIME_ALIGNABLE="false", CONSTRAINTS=ASSOCIATION
        )
        SubElement(self.root, "CONSTRAINT", STEREOTYPE=ASSOCIATION, DESCRIPTION="One for each parent annotation")
        indent(self.root)
        return tostring(self.root, encoding="UTF-8", xml_declaration=True)

    def _tier(self, name: str, kind: str, **attributes: str) -> Element:
        name = base = " ".join(_NOT_XML.sub(" ", name).split())
        while name in self.names:
            name = f"{base} ({next(self.numbered.setdefault(base, count(2)))})"
        self.names.add(name)
        return SubElement(self.root, "TIER", attributes, LINGUISTIC_TYPE_REF=kind, TIER_ID=name)

    def _slot(self, time_ms: int) -> str:
        self.slots.append(time_ms)
        return f"ts{len(self.slots)}"

    def _annotation(self, tier: Element, kind: str, text: str, attributes: dict[str, str]) -> str:
        self.annotations += 1
        element = SubElement(SubElement(tier, "ANNOTATION"), kind, attributes, ANNOTATION_ID=f"a{self.annotations}")
        SubElement(element, "ANNOTATION_VALUE").text = _NOT_XML.sub(" ", text)
        return element.attrib["ANNOTATION_ID"]

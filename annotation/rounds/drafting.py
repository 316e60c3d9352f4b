"""From a researcher's settings to a checked protocol, and the scheme that the study needs for it. Nothing is stored."""

from dataclasses import asdict
from typing import Any

from annotation.models import Study
from annotation.names import ClipIndex, clip_key
from annotation.presets import PRESETS, Preset
from annotation.rounds.protocol import Protocol
from annotation.rounds.protocol_parts import MAX_ITEMS, KnownAnswer, PracticeClip, read_parts
from annotation.scheme import Scale, Scheme
from annotation.services.studies import scheme_of
from foundation.errors import InputError

CLIP_LISTS = {"practice": PracticeClip, "known_answers": KnownAnswer}


def preset_of(study: Study, key: str = "") -> Preset:
    if key and key not in PRESETS:
        raise InputError(f"The preset must be one of: {', '.join(PRESETS)}.")
    return PRESETS[key or study.preset]


def starting_settings(study: Study, preset_key: str = "") -> dict[str, Any]:
    """A preset with its own labels and scales or, without one, the study's preset with the study's."""
    preset = preset_of(study, preset_key)
    if not preset_key:
        return Protocol.for_scheme(scheme_of(study), preset.protocol).to_json()
    escape = study.escape or ("" if preset.scheme.escape in study.labels else preset.scheme.escape)
    labels = [label for label in preset.scheme.labels if label.casefold() != escape.casefold()]
    own = {scale["name"]: Scale(**scale) for scale in study.scales}
    scales = [own.get(scale.name, scale) for scale in preset.scheme.scales]
    return Protocol.for_scheme(Scheme(labels, escape, scales), preset.protocol).to_json()


def drafted(study: Study, settings: dict[str, Any]) -> tuple[Protocol, Scheme]:
    """`settings` are a whole protocol in its JSON form. The scheme is the study's, with what the protocol adds."""
    for name, kind in CLIP_LISTS.items():
        read_parts(kind, settings[name], f"clips in `{name}`")
    escape = study.escape or settings["escape"]
    typed = [escape, *(label["name"] for label in settings["labels"])]
    spellings = {name.casefold(): name for name in [*reversed(typed), *study.all_labels]}

    def respelt(rows: list[dict[str, str]], column: str) -> list[dict[str, str]]:
        return [row | {column: spellings.get(row[column].casefold(), row[column])} for row in rows]

    labels = respelt(settings["labels"], "name")
    if max(len(labels), len(settings["scales"])) > MAX_ITEMS:
        raise InputError(f"No list in a protocol may have more than {MAX_ITEMS} rows.")
    names = [label["name"] for label in labels]
    added = [name for name in dict.fromkeys(names) if name not in (*study.labels, escape)]
    scheme = Scheme([*study.labels, *added], escape, _merged_scales(study, settings["scales"]))
    scheme.check()
    clips = {name: respelt(_with_stored_names(study, settings[name]), "label") for name in CLIP_LISTS}
    settings = settings | clips | {"labels": labels, "escape": settings["escape"] or escape}
    return Protocol.for_scheme(scheme, settings), scheme


def scheme_changes(study: Study, scheme: Scheme) -> list[str]:
    """What `scheme` has that the study lacks, in words."""
    labels = [label for label in (*scheme.labels, scheme.escape) if label and label not in study.all_labels]
    scales = [scale for scale in scheme.scales if asdict(scale) not in study.scales]
    return [*(f"“{label}”" for label in labels), *(f"{scale.name} ({scale.low} to {scale.high})" for scale in scales)]


def _merged_scales(study: Study, asked: list[dict[str, Any]]) -> list[Scale]:
    """A round's own wording stays in the round. Only a new name or range reaches the study."""
    scales = {scale["name"]: Scale(**scale) for scale in study.scales}
    for scale in (Scale(**fields) for fields in asked):
        known = scales.get(scale.name)
        if not known or (known.low, known.high) != (scale.low, scale.high):
            scales[scale.name] = scale
    return list(scales.values())


def _with_stored_names(study: Study, rows: list[dict[str, str]]) -> list[dict[str, str]]:
    videos = dict(study.clips.filter(key__in=[clip_key(row["clip"]) for row in rows]).values_list("name", "video"))
    index = ClipIndex(videos)

    def stored_name(typed: str) -> str:
        name = index.match(typed)
        if name is None:
            raise InputError(f"The study has no clip “{typed}”. Spell it as the Clips page does.")
        if not videos[name]:
            raise InputError(f"The clip “{name}” has no video, so coders cannot be shown it. Upload its video first.")
        return name

    return [row | {"clip": stored_name(row["clip"])} for row in rows]

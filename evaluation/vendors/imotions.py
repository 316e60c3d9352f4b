"""iMotions' exports, old (`StudyName`) and new (`#INFO`). One file can hold FACET and Affdex: two classifiers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from annotation.names import clip_key
from evaluation.vendors.base import Frames
from evaluation.vendors.exports import Export, table_format
from evaluation.vendors.imotions_sensors import ENGINES, Sensor, is_old, milliseconds
from foundation.tables import Problems, Text, UnclearColumnsError, column_key, quoted
from foundation.tables.joined import NotAlikeError

RESPONDENT = "Respondent Name"
NO_SCORES = "This iMotions export has no emotion scores, only other sensors' data. Export it with FACET or Affdex."


def fits(export: Export) -> bool:
    is_new = export.has("row", "timestamp") and export.column("EventSource", "Combined Event Source", "SlideEvent")
    return bool(is_old(export) or is_new or export.has("sourcestimuliname") or export.above("#iMotions version"))


def read(export: Export) -> Iterator[Frames]:
    sensors = [sensor for engine in ENGINES if (sensor := Sensor(export, engine)).candidates]
    if not sensors:
        raise export.refusal(NO_SCORES)
    name, event, stamp = map(export.column, ("Name", "SlideEvent", "Timestamp"))
    stimulus = export.column("StimulusName", "SourceStimuliName")
    if export.upload.members and not (is_old(export) and name):
        raise NotAlikeError
    is_clock = stamp and any("_" in cell for cell in export.table.sample_of(stamp))
    export.load(
        [name, stimulus, event, stamp if is_clock else None, *(sensor.source for sensor in sensors)],
        [None if is_clock else stamp, *(column for sensor in sensors for column in sensor.number_columns)],
    )
    stimuli = _plainly_spaced(export, export.text(stimulus))
    if not is_old(export):
        stimuli, shown = _stimuli_shown(export, stimuli, export.text(event))
        export.cells, stimuli = export.cells.take(shown), stimuli.take(shown)
        if export.upload.carried and not shown.any():
            return
    respondents = _plainly_spaced(export, export.text(name, export.setting(RESPONDENT) or export.upload.clip_name))
    if export.upload.members and (len(stimuli.values) > 1 or stimuli[0] in export.upload.known_clips):
        raise NotAlikeError  # only imported videos are sure to be named in the same way
    clips = _clips(export, respondents, stimuli)
    elapsed = _since_start(export, _clock_ms(export.text(stamp)) if is_clock else milliseconds(export, stamp), clips)
    restarts = clips is respondents and export.anywhere("restarts", _strays(export, "stimuli", clips, stimuli))

    everything, options = export.cells, export.upload.options
    recorded = [(sensor, rows) for sensor in sensors if (rows := sensor.rows()).any()]
    if not (recorded or export.upload.carried):
        raise export.refusal("No row of this iMotions export is a frame of FACET or Affdex. Run the analysis first.")
    for sensor, rows in recorded:
        export.cells = everything.take(rows)
        own_time = None if restarts else sensor.time_ms()
        time = (elapsed[rows] if own_time is None else own_time) / 1000
        for frames in sensor.frames(clips.take(rows), time):
            is_shared = len(sensors) > 1 and (options.classifier or frames.classifier != sensor.engine.name)
            yield replace(frames, classifier=f"{frames.classifier} {sensor.engine.name}") if is_shared else frames


def _plainly_spaced(export: Export, names: Text) -> Text:
    """A non-breaking space in some rows must not make a second clip."""
    return names.map(lambda name: name if name in export.upload.known_clips else " ".join(name.split()))


def _stimuli_shown(export: Export, names: Text, events: Text) -> tuple[Text, np.ndarray]:
    """Each row's stimulus, and the rows during one. The new layout names a stimulus only where it starts and ends."""
    rows, earlier = export.cells.rows, export.notes("shown")
    starts, ends = (events.each(lambda event, key=key: column_key(event) == key) for key in ("startmedia", "endmedia"))  # type: ignore[misc]
    has_starts = export.anywhere("starts", starts)
    if earlier:  # parts overlap, so the one before knows this one's first row
        at = np.searchsorted(earlier["rows"], rows[0], "right") - 1
        names = Text.joined([Text.constant(names[0] or earlier["names"][at], 1), names.take(slice(1, None))])
        starts[0] |= earlier["running"][at]
    named = _latest(~names.is_empty())
    names, running = Text(names.codes[np.maximum(named, 0)], names.values), _latest(starts) > _latest(ends)
    earlier.update(rows=rows, names=names, running=running)
    shown = named >= 0 if export.anywhere("stimuli", named >= 0) else np.ones(len(named), bool)
    return names, shown & (running | ends) if has_starts else shown


def _latest(marks: np.ndarray) -> np.ndarray:
    """For each row, the last marked position up to it, or -1."""
    return np.maximum.accumulate(np.where(marks, np.arange(len(marks)), -1))


def _clips(export: Export, respondents: Text, stimuli: Text) -> Text:
    """An imported video is filed as a respondent, and a clip in a live study as a stimulus."""
    name = export.column("Name") or RESPONDENT
    stimulus = export.column("StimulusName", "SourceStimuliName") or ""
    choice = {column_key(name): respondents, column_key(stimulus): stimuli}.get(
        column_key(export.chosen("clip") or "?")
    )
    if choice is None:
        if export.clip_column:
            return export.clips()
        known = [
            names
            for column, names in ((name, respondents), (stimulus, stimuli))
            if export.anywhere(("known", column), any(map(export.upload.known_clips.__contains__, names.values)))
        ]
        if len(known) == 2 and list(map(clip_key, respondents.values)) != list(map(clip_key, stimuli.values)):
            raise _question(export, name, stimulus, respondents[0])
        (seen := export.notes("seen")).update(dict.fromkeys(filter(None, stimuli.values)))
        choice = known[0] if known else stimuli if export.anywhere("several stimuli", len(seen) > 1) else respondents
    problems, rows = Problems(export.table.file), export.cells.rows
    problems.add(
        rows, choice.is_empty(), name if choice is respondents else stimulus, "The clip is missing. Fill it in."
    )
    if choice is stimuli:
        again = _strays(export, "respondents", stimuli, respondents)
        advice = "is given twice, for two respondents. Export one respondent."
        problems.add(rows, again, name, lambda at: f"The clip {quoted(stimuli[at])} {advice}")
    problems.raise_any()
    return choice


def _strays(export: Export, what: str, groups: Text, names: Text) -> np.ndarray:
    """The rows where a group first has another name than in its first row."""
    first, strays = export.notes(what), np.zeros(len(groups.codes), bool)
    pairs = groups.codes * np.int64(len(names.values)) + names.codes
    for at in sorted(np.unique(pairs, return_index=True)[1].tolist()):
        strays[at] = first.setdefault(groups[at], names[at]) != names[at]
    return strays


def _question(export: Export, name: str, stimulus: str, respondent: str) -> UnclearColumnsError:
    message = (
        f"Both {quoted(name)} and {quoted(stimulus)} name known clips. "
        "Choose the clip column (`--column clip=...` on the command line)."
    )
    error = UnclearColumnsError.about(export.table, message, {"clip": None})
    if name not in error.columns:  # it stands above the header
        error.columns, error.sample = [name, *error.columns], [[respondent, *row] for row in error.sample]
    return error


def _clock_ms(stamps: Text) -> np.ndarray:
    moments = pd.to_datetime(stamps.values, format="%Y%m%d_%H%M%S%f", errors="coerce")
    return np.asarray((moments - pd.Timestamp(0)) / pd.Timedelta(milliseconds=1), float)[stamps.codes]


def _since_start(export: Export, stamps: np.ndarray, clips: Text) -> np.ndarray:
    earlier = export.notes("starts")
    starts = np.array([earlier.get(clip, np.nan) for clip in clips.values])
    np.fmin.at(starts, clips.codes, stamps)
    earlier.update(zip(clips.values, starts, strict=True))
    return stamps - starts[clips.codes]


FORMAT = table_format(
    "iMotions",
    "studyname exportdate stimulusname eventsource slideevent sourcestimuliname joyevidence",
    fits,
    read,
    reads_parts=True,
)

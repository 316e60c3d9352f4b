import json
from collections.abc import Iterable

import pandas as pd
from django.db import transaction
from django.db.models import F

from annotation.models import Clip, LogEntry, Round, Study
from annotation.names import clip_key
from annotation.rounds.protocol import Protocol
from annotation.selectors import CLIP_COLUMNS, VIDEO_COLUMNS
from annotation.services.log import log
from annotation.services.studies import column_order_extend, study_touch
from foundation.bulk import insert_frame, read_frame, update_frame
from foundation.errors import InputError
from foundation.models import User
from foundation.storage import discard
from foundation.tables import listed

# Our own download adds these, and they are not the clip table's to set.
DERIVED_COLUMNS = (*VIDEO_COLUMNS, "simulated")

Stored = tuple[int | None, dict[str, str]]  # a row's id, and its attributes so far


def clips_store(study: Study, table: pd.DataFrame) -> int:
    """Add the clean table's new clips, update the others in the columns that it has, and count the new ones."""
    known = {name: (pk, columns) for name, pk, columns in study.clips.values_list("name", "id", "columns")}
    fixed = [column for column in CLIP_COLUMNS if column in table]
    others = table.drop(columns=["clip", *fixed, *DERIVED_COLUMNS], errors="ignore")
    column_order_extend(study, "clips", others.columns)
    earlier: list[Stored] = [known.get(name, (None, {})) for name in table["clip"].tolist()]
    rows = table[fixed].assign(
        id=pd.array([pk for pk, _ in earlier], dtype="Int64"),
        columns=merged_json((columns for _, columns in earlier), others),
    )
    is_new = rows["id"].isna()
    names = table["clip"][is_new].tolist()
    insert_frame(Clip, rows[is_new].assign(name=names, key=list(map(clip_key, names))), study_id=study.pk)
    update_frame(Clip, rows[~is_new])
    return len(names)


def clips_complete(study: Study, table: pd.DataFrame) -> list[str]:
    """Add the table's new clips and fill the gaps of the others. Returns a warning for each column that disagrees."""
    columns = list(table.columns[1:])
    stored = read_frame(study.clips.values_list("name", *columns), ["clip", *columns]).set_index("clip")
    is_changed = ~table["clip"].isin(stored.index)
    completed, warnings = table.copy(), []
    for column in columns:
        old = table["clip"].map(stored[column]).astype("str").fillna("")
        new = table[column].fillna("")
        if differing := table["clip"][(old != "") & (new != "") & (old != new)].tolist():
            warnings.append(f"The study's own {column} was kept for {listed(differing, 5)}, where the file differs.")
        is_changed |= (old == "") & (new != "")
        completed[column] = old.where(old != "", new)
    if is_changed.any():
        clips_store(study, completed[is_changed])
    return warnings


def merged_json(earlier: Iterable[dict[str, str]], table: pd.DataFrame) -> list[str]:
    """For each row, its earlier attributes overlaid with its cells, as JSON. An empty cell clears one."""
    names, cells = list(table.columns), table.fillna("").to_numpy(dtype=object).tolist()
    merged = (old | dict(zip(names, row, strict=True)) for old, row in zip(earlier, cells, strict=True))
    return [json.dumps({name: value for name, value in row.items() if value}) for row in merged]


@transaction.atomic
def clip_update(clip: Clip, **fields: object) -> None:
    study_touch(clip.study)
    emotion = fields.get("emotion")
    if emotion and emotion not in clip.study.all_labels:
        raise InputError(f"“{emotion}” is none of this study's labels: {', '.join(clip.study.all_labels)}.")
    vars(clip).update(fields)
    clip.save(update_fields=list(fields))


@transaction.atomic
def clip_delete(clip: Clip, *, by: User) -> None:
    study_touch(clip.study)
    if clip.judgements.exists():
        raise InputError(f"“{clip.name}” has judgements, which would be lost with it. Delete their rounds first.")
    rounds = clip.study.rounds.filter(kind=Round.Kind.CODING).exclude(state=Round.State.IMPORTED)
    for name, protocol in rounds.values_list("name", "protocol"):
        if clip.name in Protocol.from_json(protocol).clips_set_aside:
            raise InputError(
                f"The round “{name}” uses “{clip.name}” for practice or as a known answer. "
                "Take it out of that protocol, or delete the round, first."
            )
    clip.study.rounds.filter(pk__in=clip.coverage.values("round")).update(clip_count=F("clip_count") - 1)
    files = [clip.video, clip.silent_video, clip.poster]
    log(clip.study, by, LogEntry.Action.DELETED, f"The clip “{clip.name}”")
    clip.delete()
    transaction.on_commit(lambda: discard(*files))

"""The statements that run for every judgement. They are written out because the ORM takes longer to build one than
the database takes to run it. Each finds its rows by an index, and runs on SQLite and PostgreSQL alike.

A coder's row is locked first, and guards their trials. Coders meet only on `Coverage` rows.
"""

import json
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db import connection
from django.utils import timezone

from annotation.models.trials import TrialState
from annotation.rounds.protocol import Protocol
from annotation.rounds.protocol_parts import KnownAnswer
from annotation.rounds.recruitment import Recruitment

NO_QUOTA = 2**31 - 1
TRIAL_COLUMNS = "id, clip_id, number, state, holding, ticket, viewings, failures, failure, right_label"


@dataclass(slots=True)
class CoderRow:
    id: int
    study_id: int
    round_id: int
    answered: int
    known_answered: int
    dealt: int
    failures: int
    excluded: bool
    lapsed: bool
    finished: bool
    participant_id: str
    round_state: str
    clip_count: int
    label_order: list[str]
    steps_done: list[str]
    recruitment: Recruitment
    protocol: Protocol


@dataclass(slots=True)
class TrialRow:
    id: int
    clip_id: int
    number: int
    state: str
    holding: bool
    ticket: str
    viewings: int
    failures: int
    failure: str
    right_label: str  # only of a known-answer trial


def lock_coder(token_digest: str) -> CoderRow | None:
    rows = _run(
        f"""SELECT coder.id, coder.study_id, round_id, answered, known_answered, dealt, failures,
                   excluded_at IS NOT NULL OR withdrawn_at IS NOT NULL, lapsed, finished_at IS NOT NULL,
                   participant_id, state, clip_count, label_order, steps_done, recruitment, protocol
            FROM annotation_coder coder JOIN annotation_round round ON round.id = round_id
            WHERE token_digest = %s {_on_postgresql("FOR NO KEY UPDATE OF coder")}""",
        [token_digest],
    )
    if not rows:
        return None
    *plain, label_order, steps_done, recruitment, protocol = rows[0]
    parsed = json.loads(label_order), json.loads(steps_done), Recruitment(**json.loads(recruitment))
    return CoderRow(*plain, *parsed, _protocol(protocol))  # type: ignore[call-arg]


def save_coder(coder: CoderRow, state: str) -> None:
    """Also renews their holds. A finished coder stays so until they get more clips."""
    now, counts = _now(), (coder.answered, coder.known_answered, coder.dealt, coder.failures)
    _run(
        f"""UPDATE annotation_coder SET answered = %s, known_answered = %s, dealt = %s, failures = %s, seen_at = %s,
            finished_at = {"%s" if state == "coding" else "COALESCE(finished_at, %s)"} WHERE id = %s""",
        [*counts, now, now if state == "done" else None, coder.id],
    )


def held_trials(coder: CoderRow) -> list[TrialRow]:
    statement = f"SELECT {TRIAL_COLUMNS} FROM annotation_trial WHERE round_id = %s AND coder_id = %s AND holding"
    return [TrialRow(*row) for row in _run(statement, [coder.round_id, coder.id])]


def numbered_trial(coder: CoderRow, number: int) -> TrialRow | None:
    statement = f"SELECT {TRIAL_COLUMNS} FROM annotation_trial WHERE coder_id = %s AND number = %s"
    return next((TrialRow(*row) for row in _run(statement, [coder.id, number])), None)


def save_trial(trial: TrialRow) -> None:
    _run(
        """UPDATE annotation_trial SET state = %s, holding = %s, ticket = %s, viewings = %s, failures = %s, failure = %s
           WHERE id = %s""",
        [trial.state, bool(trial.holding), trial.ticket, trial.viewings, trial.failures, trial.failure, trial.id],
    )


def save_given_label(trial: TrialRow, label: str) -> None:
    _run("UPDATE annotation_trial SET given_label = %s WHERE id = %s", [label, trial.id])


def insert_judgement(coder: CoderRow, clip_id: int, fields: dict[str, Any]) -> None:
    row = fields | {"round_id": coder.round_id, "coder_id": coder.id, "clip_id": clip_id, "created_at": _now()}
    row["ratings"] = json.dumps(row["ratings"])
    marks = ", ".join(["%s"] * len(row))
    _run(f"INSERT INTO annotation_judgement ({', '.join(row)}) VALUES ({marks})", list(row.values()))


def deal(coder: CoderRow) -> TrialRow | None:
    """Hold a place on the least covered clip that is new to the coder. Rows that others have locked are passed over."""
    free, parameters = _free_clips(coder)
    taken = _run(
        f"""UPDATE annotation_coverage SET taken = taken + 1, lot = %s
            WHERE id = (SELECT id {free} ORDER BY taken, lot LIMIT 1 {_on_postgresql("FOR NO KEY UPDATE SKIP LOCKED")})
            RETURNING clip_id""",
        [random.random(), *parameters],
    )
    return _hold(coder, taken[0][0]) if taken else None


def deal_known(coder: CoderRow, due: Sequence[KnownAnswer]) -> TrialRow | None:
    """Hold the first of these that is new to the coder. It takes no place."""
    clips = f"""SELECT id AS clip_id, name FROM annotation_clip
                WHERE study_id = %s AND video <> '' AND name IN ({", ".join(["%s"] * len(due))})"""
    statement = f"SELECT name, clip_id FROM ({clips}) known WHERE {_is_new(coder, 'known')}"
    new = dict(_run(statement, [coder.study_id, *(known.clip for known in due), coder.id]))
    return next((_hold(coder, new[known.clip], known.label) for known in due if known.clip in new), None)


def _hold(coder: CoderRow, clip_id: int, right_label: str = "") -> TrialRow:
    rows = _run(
        f"""INSERT INTO annotation_trial
                (coder_id, round_id, clip_id, number, state, holding, ticket, viewings, failures, failure, right_label)
            VALUES (%s, %s, %s, %s, '{TrialState.UNSEEN}', TRUE, '', 0, 0, '', %s)
            ON CONFLICT (coder_id, clip_id) DO UPDATE SET holding = TRUE RETURNING {TRIAL_COLUMNS}""",
        [coder.id, coder.round_id, clip_id, coder.dealt + 1, right_label],
    )
    trial = TrialRow(*rows[0])
    coder.dealt = max(coder.dealt, trial.number)
    return trial


def more_may_come(coder: CoderRow) -> bool:
    """Whether a clip that is new to the coder is merely held, or was locked a moment ago."""
    free, parameters = _free_clips(coder)
    held = (
        f"FROM annotation_trial hold WHERE round_id = %s AND holding AND right_label = '' AND {_is_new(coder, 'hold')}"
    )
    statement = f"SELECT EXISTS (SELECT 1 {free}) OR EXISTS (SELECT 1 {held})"
    return bool(_run(statement, [*parameters, coder.round_id, coder.id])[0][0])


def take_place(round_id: int, clip_id: int) -> bool:
    """False if the clip has no place left."""
    statement = """UPDATE annotation_coverage SET taken = taken + 1, lot = %s
                   WHERE round_id = %s AND clip_id = %s AND (quota IS NULL OR taken < quota) RETURNING id"""
    return bool(_run(statement, [random.random(), round_id, clip_id]))


def free_places(round_id: int, clip_ids: Collection[int]) -> None:
    """One place for each mention of a clip. In order, so that two such calls cannot wait for each other."""
    statement = "UPDATE annotation_coverage SET taken = taken - 1, lot = %s WHERE round_id = %s AND clip_id = %s"
    for clip_id in sorted(clip_ids):
        _run(statement, [random.random(), round_id, clip_id])


def _free_clips(coder: CoderRow) -> tuple[str, list[int]]:
    clause = f"FROM annotation_coverage free WHERE round_id = %s AND taken < %s AND {_is_new(coder, 'free')}"
    return clause, [coder.round_id, coder.protocol.quota or NO_QUOTA, coder.id]


def _is_new(coder: CoderRow, table: str) -> str:
    """A clip that was only fetched is still new. So is one that was left unanswered, where replay is free."""
    again = [TrialState.UNSEEN] if coder.protocol.play_once else [TrialState.UNSEEN, TrialState.VIEWED]
    states = ", ".join(f"'{state}'" for state in again)
    # OFFSET keeps this one index probe for each candidate, whatever PostgreSQL believes of the tables' sizes.
    return f"""NOT EXISTS (SELECT 1 FROM annotation_trial own WHERE own.coder_id = %s AND own.clip_id = {table}.clip_id
                           AND (own.holding OR own.state NOT IN ({states})) {_on_postgresql("OFFSET 0")})"""


@lru_cache(maxsize=64)
def _protocol(stored: str) -> Protocol:
    return Protocol.from_json(json.loads(stored))


def _on_postgresql(clause: str) -> str:
    """SQLite needs no row locks: its transactions write one at a time."""
    return clause if connection.vendor == "postgresql" else ""


def _now() -> Any:
    return connection.ops.adapt_datetimefield_value(timezone.now())


def _run(statement: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []

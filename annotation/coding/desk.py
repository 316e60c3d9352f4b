"""One coder's trials, and what each event does to them. All of it runs in one transaction, under the coder's lock."""

from typing import Any

from annotation.coding import sql
from annotation.coding.events import Event, read_choices, read_failure_reason, read_timing
from annotation.coding.known import known_answers_due
from annotation.coding.sql import CoderRow, TrialRow
from annotation.models import Round, Trial
from foundation.errors import InputError

HELD_AT_ONCE = 3  # the clip on screen, and two that are fetched ahead
ATTEMPTS_PER_CLIP = 2
FAILURES_ALLOWED = 6
ANSWERS_PER_EXTRA_FAILURE = 20  # a long sitting has more honest mishaps


class Desk:
    def __init__(self, coder: CoderRow) -> None:
        self.coder = coder
        self.protocol = coder.protocol
        self.trials = {trial.number: trial for trial in sql.held_trials(coder)}
        self.viewing: str | None = None  # the reply to a `view` event

    @property
    def held(self) -> list[TrialRow]:
        """In the order in which to show them."""
        holding = (trial for trial in self.trials.values() if trial.holding)
        return sorted(holding, key=lambda trial: (trial.state != Trial.State.VIEWED, trial.number))

    @property
    def total(self) -> int:
        """The most ordinary clips that the coder can be asked to judge."""
        return min(self.protocol.clips_per_coder or self.coder.clip_count, self.coder.clip_count)

    @property
    def barred(self) -> str | None:
        """Why the coder gets no more clips, if so."""
        if self.coder.round_state != Round.State.OPEN or self.coder.excluded:
            return "closed"
        if self.coder.lapsed:
            return "full"
        if self.coder.failures >= FAILURES_ALLOWED + self.coder.answered // ANSWERS_PER_EXTRA_FAILURE:
            return "stopped"
        return None

    @property
    def ordinary(self) -> list[TrialRow]:
        """The held trials that have no known answer."""
        return [trial for trial in self.held if not trial.right_label]

    @property
    def allowance(self) -> int:
        """How many ordinary clips the coder may hold now."""
        limit = self.protocol.clips_per_coder
        return max(limit - self.coder.answered, 0) if limit else HELD_AT_ONCE

    @property
    def wanted(self) -> bool:
        """Whether the coder should hold another ordinary clip now."""
        return not self.barred and len(self.held) < HELD_AT_ONCE and len(self.ordinary) < self.allowance

    def apply(self, event: Event) -> None:
        trial = self.trials.get(event.trial) or sql.numbered_trial(self.coder, event.trial)
        if trial:
            self.trials[trial.number] = trial
        if event.kind == "view":
            self.viewing = self._view(trial, event)
        elif trial is None:
            raise InputError("That clip is no longer part of the study.")
        else:
            {"answer": self._answer, "failure": self._fail, "unplayed": self._take_back}[event.kind](trial, event)

    def refill(self) -> None:
        self._release(self.held if self.barred else self.ordinary[self.allowance :])
        while not self.barred and len(self.held) < HELD_AT_ONCE and (trial := self._deal()):
            self.trials[trial.number] = trial

    def state(self) -> str:
        if self.held:
            return "coding"
        if self.barred:
            was_done = self.coder.finished and self.coder.answered > 0
            return "done" if was_done or self.coder.answered >= self.total else self.barred
        return "wait" if self.wanted and sql.more_may_come(self.coder) else "done"

    def _deal(self) -> TrialRow | None:
        reached = self.coder.answered + len(self.ordinary)
        trial = self._deal_known(reached) or (sql.deal(self.coder) if self.wanted else None)
        # When the ordinary clips run out early, the remaining known answers come at once.
        return trial or self._deal_known(self.total if reached else 0)

    def _deal_known(self, reached: int) -> TrialRow | None:
        had = self.coder.known_answered + len(self.held) - len(self.ordinary)
        if had >= len(self.protocol.known_answers):
            return None
        due = known_answers_due(self.coder, reached, self.total)
        return sql.deal_known(self.coder, due) if len(due) > had else None

    def _view(self, trial: TrialRow | None, event: Event) -> str:
        if trial is None or not trial.holding or self.barred:
            return "gone"
        if trial.state == Trial.State.VIEWED:
            if trial.ticket == event.ticket:  # the same request again
                return "granted"
            if self.protocol.play_once:
                return "spent"
        trial.state, trial.ticket = Trial.State.VIEWED, event.ticket
        trial.viewings += 1
        sql.save_trial(trial)
        return "granted"

    def _take_back(self, trial: TrialRow, event: Event) -> None:
        """The page that was allowed to play the clip showed no frame of it."""
        if trial.state == Trial.State.VIEWED and trial.ticket == event.ticket:
            trial.viewings -= 1
            trial.state, trial.ticket = Trial.State.VIEWED if trial.viewings else Trial.State.UNSEEN, ""
            sql.save_trial(trial)

    def _fail(self, trial: TrialRow, event: Event) -> None:
        reason = read_failure_reason(event.body)
        if trial.state in (Trial.State.ANSWERED, Trial.State.PASSED) or event.body.get("attempt") != trial.failures:
            return
        trial.failures += 1
        self.coder.failures += 1
        seen_elsewhere = self.protocol.play_once and trial.state == Trial.State.VIEWED and trial.ticket != event.ticket
        if trial.ticket == event.ticket:  # this viewing yields no judgement
            trial.viewings, trial.ticket = trial.viewings - 1, ""
        for_good = seen_elsewhere or trial.failures >= ATTEMPTS_PER_CLIP
        trial.state, trial.failure = Trial.State.PASSED if for_good else Trial.State.UNSEEN, reason
        self._release([trial])

    def _answer(self, trial: TrialRow, event: Event) -> None:
        if trial.state == Trial.State.ANSWERED:
            return
        if not trial.viewings:  # not its state: another tab may have given up on a clip that this one showed
            raise InputError("That clip was not played, so it cannot be judged.")
        fields = read_choices(event.body, self.protocol)
        if trial.right_label:
            sql.save_given_label(trial, fields["label"])
            self.coder.known_answered += 1
        else:
            reloaded = trial.viewings > 1 or trial.ticket != event.ticket or trial.failure not in ("", "load")
            self._judge(trial, fields | read_timing(event.body, reloaded=reloaded))
        trial.state, trial.holding = Trial.State.ANSWERED, False
        sql.save_trial(trial)

    def _judge(self, trial: TrialRow, fields: dict[str, Any]) -> None:
        # A hold's place passes to its judgement. A late answer needs a place that is still free.
        may_count = not (self.coder.excluded or (self.coder.lapsed and not self.coder.answered))
        counts = trial.holding or (may_count and sql.take_place(self.coder.round_id, trial.clip_id))
        sql.insert_judgement(self.coder, trial.clip_id, fields | {"surplus": not counts})
        self.coder.answered += 1

    def _release(self, trials: list[TrialRow]) -> None:
        sql.free_places(self.coder.round_id, [trial.clip_id for trial in trials if trial.holding])
        for trial in trials:
            trial.holding = False
            sql.save_trial(trial)

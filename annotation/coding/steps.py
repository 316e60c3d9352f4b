"""The steps between consent and the trials. Each is recorded, so that a reload does not repeat it."""

import re
from typing import Any

from annotation.coding.desk import FAILURES_ALLOWED
from annotation.coding.events import MAX_OTHER_TEXT_LENGTH
from annotation.coding.services import check_present, coder_with
from annotation.models import Clip, Coder, Round
from annotation.rounds.protocol import Protocol
from annotation.rounds.protocol_parts import PracticeClip, Question
from foundation.errors import InputError
from foundation.group_commit import short_transaction
from foundation.limits import UNSTORABLE

NUMBER = re.compile(r"-?(\d{1,15}(\.\d{1,15})?|\.\d{1,15})", re.ASCII)


@short_transaction
def step_pass(token: str, step: Any, sent: dict[str, Any]) -> dict[str, str]:
    """Record a step. The reply to a practice answer is the first that the browser learns of the right label."""
    coder = coder_with(token, lock=True)
    protocol, reply = _protocol_of(coder), {}
    is_new = step not in coder.steps_done
    if step == "questions":
        answers = _read_answers(sent.get("answers"), protocol.questions)
        coder.attributes |= answers if is_new else {}
    elif step == "playback_failed":
        coder.failures = max(coder.failures, FAILURES_ALLOWED)
    elif practice := _practice_clip(protocol, step):
        if sent.get("label") not in protocol.label_names:
            raise InputError("Choose one of the labels.")
        reply = {"label": practice.label, "feedback": practice.feedback}
    elif step not in ("word_list", "playback_check"):
        raise InputError("This round has no such step.")
    coder.steps_done += [step] if is_new else []
    coder.save(update_fields=["attributes", "failures", "steps_done"])
    return reply


def practice_video(token: str, number: int) -> str | None:
    """The stored file, for a coder who has yet to answer this practice clip."""
    coder, step = coder_with(token), f"practice:{number}"
    protocol = _protocol_of(coder)
    practice = _practice_clip(protocol, step)
    is_open = coder.round and coder.round.state == Round.State.OPEN
    if not practice or not is_open or coder.excluded_at or coder.withdrawn_at or coder.lapsed:
        return None
    if step in coder.steps_done:
        return None
    check_present(coder.seen_at)
    clips = Clip.objects.filter(study=coder.study_id, name=practice.clip)
    return clips.values_list("video" if protocol.sound else "silent_video", flat=True).first()


def _protocol_of(coder: Coder) -> Protocol:
    assert coder.round
    return Protocol.from_json(coder.round.protocol)


def _practice_clip(protocol: Protocol, step: Any) -> PracticeClip | None:
    return next((clip for number, clip in enumerate(protocol.practice, 1) if step == f"practice:{number}"), None)


def _read_answers(sent: Any, questions: tuple[Question, ...]) -> dict[str, str]:
    """A question that was skipped is left out."""
    if not isinstance(sent, dict) or not all(isinstance(answer, str) for answer in sent.values()):
        raise InputError("Send `answers`: for each question's name, text.")
    answers = {}
    for question in questions:
        answer = UNSTORABLE.sub("", sent.get(question.name, ""))
        if not answer.strip():
            continue
        if question.kind == "choice" and answer not in question.choices:
            raise InputError(f"{question.text} Take one of the choices, or leave it out.")
        if question.kind == "number" and not NUMBER.fullmatch(answer.strip()):
            raise InputError(f"{question.text} Give a number, or leave it out.")
        if question.kind == "text" and len(answer) > MAX_OTHER_TEXT_LENGTH:
            raise InputError(f"{question.text} Answer in at most {MAX_OTHER_TEXT_LENGTH} characters.")
        answers[question.name] = answer.strip()
    return answers

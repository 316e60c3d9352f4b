"""Coders' and subjects' endpoints in the OpenAPI document: plain Django views, which drf-spectacular does not see."""

from typing import Any

from annotation.coding.events import COUNTS, FAILURE_REASONS, MAX_EVENTS, PAGE_FLAGS, TIMES

Schema = dict[str, Any]
TEXT, WHOLE, NUMBER, TRUTH = ({"type": name} for name in ("string", "integer", "number", "boolean"))


def _object(*required: str, **properties: Schema) -> Schema:
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _one_of(*values: str) -> Schema:
    return TEXT | {"enum": list(values)}


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}


EVENT = _object(
    *("kind", "trial", "ticket"),
    kind=_one_of("view", "unplayed", "failure", "answer"),
    trial=WHOLE,
    ticket=TEXT,
    reason=_one_of(*FAILURE_REASONS),
    attempt=WHOLE,
    label=TEXT,
    secondary_label=TEXT,
    other_text=TEXT,
    mixed=TRUTH,
    ratings={"type": "object", "additionalProperties": WHOLE},
    flags=_list(_one_of(*PAGE_FLAGS)),
    **dict.fromkeys(TIMES, NUMBER),
    **dict.fromkeys(COUNTS, WHOLE),
)
STATUS = _object(
    state=_one_of("coding", "wait", "done", "full", "closed", "stopped", "moved"),
    answered=WHOLE,
    total=WHOLE,
    trials=_list(_object(number=WHOLE, attempt=WHOLE, viewed=TRUTH)),
    viewing=_one_of("granted", "spent", "gone") | {"nullable": True},
    label_order=_list(TEXT),
    steps_done=_list(TEXT),
    hand_back=_object(code=TEXT, url=TEXT) | {"nullable": True},
)
STEP = _object("step", step=TEXT, label=TEXT, answers={"type": "object", "additionalProperties": TEXT})
REFUSAL = {"description": "Refused, with the reason", **_json(_object("detail", detail=TEXT, event=WHOLE))}


def _operation(name: str, summary: str, responses: Schema, parameters: Schema, *, token: bool) -> Schema:
    return {
        "operationId": name,
        "summary": summary,
        "tags": [name.partition("_")[0]],
        "security": [{"coderToken": []}] if token else [],
        "parameters": [{"name": key, "in": "path", "required": True, "schema": parameters[key]} for key in parameters],
        "responses": responses | {"4XX": REFUSAL},
    }


def _post(name: str, summary: str, body: Schema, reply: Schema, status: str = "200", **parameters: Schema) -> Schema:
    responses = {status: {"description": "Committed", **_json(reply)}}
    return {
        "post": _operation(name, summary, responses, parameters, token=not parameters) | {"requestBody": _json(body)}
    }


def _video(name: str, summary: str, *, token: bool = True, **parameters: Schema) -> Schema:
    video = {"description": "The video", "content": {"video/mp4": {"schema": TEXT | {"format": "binary"}}}}
    return {"get": _operation(name, summary, {"200": video}, parameters, token=token)}


PATHS = {
    "rounds/{code}/join": _post(
        "coding_join",
        "Consent and join. Propose a random token, and the request can be repeated",
        _object("consent", consent=TEXT, version=TEXT, token=TEXT, participant_id=TEXT),
        _object(token=TEXT),
        "201",
        code=TEXT,
    ),
    "rounds/{code}/resume": _post(
        "coding_resume",
        "Use up a resume link, and move its coder to the proposed token",
        _object("secret", "token", secret=TEXT, token=TEXT),
        _object(token=TEXT),
        code=TEXT,
    ),
    "sync": _post(
        "coding_sync",
        "Apply events in one transaction, and renew and top up the holds",
        _object("events", events=_list(EVENT) | {"maxItems": MAX_EVENTS}),
        STATUS,
    ),
    "step": _post(
        "coding_step",
        "Record questions, word_list, playback_check, playback_failed or practice:N",
        STEP,
        _object(label=TEXT, feedback=TEXT),
    ),
    "withdraw": _post("coding_withdraw", "Erase this coder", _object(), _object()),
    "trials/{number}/video": _video("coding_trial_video", "A held trial's video, with byte ranges", number=WHOLE),
    "practice/{number}/video": _video(
        "coding_practice_video", "A practice clip that is not yet answered", number=WHOLE
    ),
    "check/{squares}/{beeps}": _video("coding_check", "A generated test clip", token=False, squares=WHOLE, beeps=WHOLE),
}
SELF_REPORT = _object(
    *("trial", "version", "ratings"),
    trial=TEXT,
    version=TEXT,
    ratings={"type": "object", "additionalProperties": WHOLE},
    text=TEXT,
)
SUBJECT_STATUS = _object(
    state=_one_of("rating", "done", "closed"),
    version=TEXT,
    total=WHOLE,
    trials=_list(_object(number=TEXT, recording=WHOLE, interval=WHOLE, begin_s=NUMBER, end_s=NUMBER)),
    recordings={
        "type": "object",
        "additionalProperties": _object(video=TEXT, screen=TEXT | {"nullable": True}, screen_offset_s=NUMBER),
    },
)
SUBJECT_PATHS = {
    "rounds/{code}/join": _post(
        "subjects_join",
        "Consent. The token is the secret in the subject's link",
        _object("token", "consent", "version", token=TEXT, consent=TEXT, version=TEXT),
        _object(token=TEXT),
        "201",
        code=TEXT,
    ),
    "sync": _post(
        "subjects_sync",
        "Store ratings in one transaction, and get the intervals left with fresh video addresses",
        _object("events", events=_list(SELF_REPORT) | {"maxItems": MAX_EVENTS}),
        SUBJECT_STATUS,
    ),
    "withdraw": _post("subjects_withdraw", "Erase this subject's answers, consent and link", _object(), _object()),
    "videos/{signature}": _video(
        "subjects_video", "A recording, at an address that expires", token=False, signature=TEXT
    ),
}


def add_coder_endpoints(result: Schema, **_: Any) -> Schema:
    for root, paths in {"coding": PATHS, "self-annotation": SUBJECT_PATHS}.items():
        result["paths"] |= {f"/api/{root}/{path}": operations for path, operations in paths.items()}
    schemes = result.setdefault("components", {}).setdefault("securitySchemes", {})
    description = "The token of a coder who has joined, or the secret in a subject's link"
    schemes["coderToken"] = {"type": "http", "scheme": "bearer", "description": description}
    return result

"""The names that people give to each kind of column. The lists are model-written."""

import re
from collections.abc import Callable, Mapping

from foundation.tables import Roles, Table, UnclearColumnsError, column_key, listed

CLIP = (
    "clip_name clip_id",
    "video video_name video_id video_file stimulus stimuli stimulus_name stimulus_id stim",
    "file file_name file_path path movie image image_name image_id img img_id item",
)
CODER = (
    "coder_id coder_name rater rater_id annotator annotator_id judge observer worker worker_id",
    "participant participant_id respondent respondent_id prolific_pid",
)

CLIP_ROLES = {
    "clip": (*CLIP, "name", "id"),
    "emotion": ("intended intended_label intended_emotion target_emotion true_label ground_truth truth", "label"),
    "condition": (),
    "subject": ("subject_id actor actor_id",),
}
CODER_ROLES = {"coder": (*CODER, "name", "id")}
JUDGEMENT_ROLES = {
    "clip": (*CLIP, "question"),
    "coder": CODER,
    "label": ("primary_label response answer choice judgement judgment chosen_emotion perceived_emotion", "emotion"),
    "round": (),
    "secondary_label": ("second_label",),
    "other_text": (),
    "mixed": (),
    "decision_ms": ("decision_time_ms rt_ms response_time_ms reaction_time_ms",),
    "decision_s": ("decision_time_s decision_seconds rt_s rt_sec response_time_s reaction_time_s",),
    "clip_end_ms": (),
    "timing_flags": (),
    "excluded": (),
    "surplus": (),
}
CLIP_LEVEL_ROLES = {
    "intended": (CLIP_ROLES["emotion"][0], "emotion"),
    "condition": (),
    "subject": ("actor actor_id",),
}
WIDE_ROLES = {"clip": (*CLIP_ROLES["clip"], "question"), **CLIP_LEVEL_ROLES, "round": ()}
# A study keeps these, though no report needs them.
RECORD_ROLES = {
    **dict.fromkeys(("first_choice_ms", "submit_ms", "hidden_ms", "replays", "dropped_frames", "stalls"), ()),
    "submit_s": ("lead_time",),
    "created_at": (),
    "simulated": (),
}
TIMES_WITHOUT_UNIT = {"rt", "decision", "decisiontime", "responsetime", "reactiontime"}
_ANSWER = re.compile("resp|answer|choice|chosen|pred|guess")
_NOT_ANSWER = re.compile("intend|tru[et]|target|expect|correct|actual|gold|stim|condition|second|^(gt|emotion)$")
_CODED_ANSWER = re.compile(
    r"y?pred(icted|iction)?(class|label|emotion)?(id|idx|index)?|.*resp(onse)?\d*keys?|(key|button)(press(ed)?)?|resp"
)
_CODE = re.compile(r"\d+(\.0)?|[a-zA-Z]")


def require_clear_label(
    table: Table, roles: Roles, found: Mapping[str, str], meaning: Callable[[str], str] = column_key
) -> None:
    """`emotion` and `label` also name the intended label, and reading that as the answers would make them all right.

    So ask where another column holds the same words, or class numbers or keys, and could be the answers.
    """
    label = found["label"]
    if column_key(label) not in ("emotion", "label"):
        return

    def words(column: str) -> set[str]:
        return {meaning(cell) for cell in table.sample_of(column) if any(map(str.isalpha, cell))}

    def is_rival(column: str, key: str) -> bool:
        if _CODED_ANSWER.fullmatch(key) and any(map(_CODE.fullmatch, table.sample_of(column))):
            return True
        may_be_answers = column_key(label) == "emotion" or _ANSWER.search(key) or not _NOT_ANSWER.search(key)
        return bool(may_be_answers and words(column) & words(label))

    unread = [(c, key) for c, key in zip(table.columns, table.keys, strict=True) if c not in found.values()]
    rivals = [column for column, key in unread if is_rival(column, key)]
    if rivals:
        advice = "Name the answers “label”, and delete the other column or name it “intended”."
        proposal = {role: found.get(role) for role in roles} | {"label": None}
        raise UnclearColumnsError.about(
            table, f"{listed([label, *rivals])} could each hold the answers. {advice}", proposal
        )

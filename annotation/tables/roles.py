"""The names that people give to each kind of column. The lists are model-written."""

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
TIMES_WITHOUT_UNIT = {"rt", "decision", "decisiontime", "responsetime", "reactiontime"}

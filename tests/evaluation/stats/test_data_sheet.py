import pandas as pd

from evaluation.stats import Inputs, Settings, evaluate

CLIPS = pd.DataFrame(
    [
        ("d", "fear", "live", None, None, None, None, None),
        ("c", "fear", "posed", "s2", 4.5, 320, 240, 30),
        ("b", "anger", "posed", "s1", 2.0, 640, 480, 25),
        ("a", "anger", "posed", "s1", 1.0, 640, 480, 25),
    ],
    columns=["clip", "emotion", "condition", "subject", "duration_s", "width", "height", "frame_rate"],
)
JUDGEMENTS = pd.DataFrame({"clip": [*"aabd"], "coder": [*"pqpr"], "label": ["anger", "other", "anger", "fear"]})


def tables(clips):
    return evaluate(Inputs(clips, JUDGEMENTS), Settings(("anger", "fear"))).tables


def test_the_sheet_counts_within_each_condition():
    found = tables(CLIPS)
    sheet = found["data_sheet"].set_index("condition")
    counted = ["clips", "videos", "subjects", "coders", "judgements", "judgements_min", "judgements_max"]
    assert sheet.loc["all", counted].tolist() == [4, 3, 2, 3, 4, 0, 2]
    assert sheet.loc["posed", counted].tolist() == [3, 3, 2, 2, 3, 0, 2]
    assert sheet.loc["all", "duration_total":"frame_rate_max"].tolist() == [7.5, 2, 1, 4.5, 25, 30]
    assert sheet.loc["all", "resolutions"] == "640 × 480, 320 × 240"
    assert sheet.loc["live", "duration_total":"frame_rate_max"].isna().all()
    uses = found["label_uses"].query("condition == 'posed'").to_numpy()[:, 1:].tolist()
    assert uses == [["anger", 2, 2], ["fear", 1, 0], ["other", 0, 1]]


def test_a_file_may_give_the_video_columns_as_text():
    found = tables(CLIPS.assign(duration_s=["4.5", "long", "inf", "1"]))
    assert found["data_sheet"].loc[0, ["videos", "duration_total"]].tolist() == [2, 5.5]
    assert set(found["ratings"]["mean"]) == {4.5}

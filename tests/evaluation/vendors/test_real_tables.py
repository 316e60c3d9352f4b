"""Real vendors' tables against answers that were worked out independently."""

import pandas as pd
import pytest

from evaluation.vendors import SIX_EMOTIONS, score_outputs
from foundation.errors import InputError

FOLDERS = ["affdex_sdk", "imotions_tab", "imotions_adfes", "facereader_txt", "facereader_xlsx", "pyfeat", "fer", "hume"]


def by_odds(path, clips=None):
    return score_outputs([path], clips=clips).outputs.query("pooling == 'odds'")


@pytest.mark.parametrize("folder", FOLDERS)
def test_real_exports_give_the_right_answers(shared_data, folder):
    expected = pd.read_csv(shared_data / "vendors/expected.csv", dtype=str, keep_default_na=False)
    expected = expected[expected["file"].str.startswith(f"{folder}/") & ~expected["file"].str.endswith(".json")]
    assert len(expected)
    for file, rows in expected.groupby("file"):
        outputs = by_odds(shared_data / "vendors" / file).to_dict("records")
        for got, wanted in zip(outputs, rows.to_dict("records"), strict=True):
            assert wanted["engine"] in got["classifier"].lower(), file
            assert wanted["frames_with_face"] in ("", str(got["frames_with_face"])), file
            assert wanted["label"] in ("", got["label"]), file
            assert bool(wanted["several_faces"]) == (got["several_faces"] > 0), file
            for emotion in filter(wanted.get, SIX_EMOTIONS):
                assert got[f"share:{emotion}"] == pytest.approx(float(wanted[emotion]), abs=1e-7), file


def test_facet_gets_all_twelve_adfes_clips_right(shared_data):
    clips = pd.read_csv(shared_data / "vendors/adfes_clips.csv", index_col="clip")["emotion"].to_dict()
    outputs = by_odds(shared_data / "vendors/imotions_adfes", clips)
    assert set(outputs["classifier"]) == {"FACET"}
    assert dict(zip(outputs["clip"], outputs["label"], strict=True)) == clips


def test_other_sensors_rows_are_not_frames(shared_data):
    assert by_odds(shared_data / "vendors/imotions_tab/facet_v5_eyetracker_two_stimuli.txt")["frames"].sum() == 264


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("facereader_2026_state_log_no_scores.txt", "state log"),
        ("imotions_eyetracker_only_no_emotions.txt", "only other sensors"),
        ("imotions_v9_eyetracker_only_no_emotions.csv", "only other sensors"),
        ("openface2_older_layout.csv", "OpenFace 2"),
    ],
)
def test_files_without_scores_are_refused_with_the_cause(shared_data, file, cause):
    with pytest.raises(InputError, match=cause):
        by_odds(shared_data / "vendors/no_scores" / file)

"""Real exports with the edits that owners make: each gives the clean file's result, or a refusal with the cause."""

import io

import numpy as np
import pandas as pd
import pytest

from evaluation.vendors import Options, UnclearScaleError, affdex, score_outputs
from foundation.errors import InputError
from foundation.files import Source

FACEREADER = "facereader_txt/fr6_resaved_cr_line_ends.txt"
IMOTIONS = "imotions_tab/facet_v6_face_lost.txt"
FER, HUME = "fer/one_face_data.csv", "hume/two_faces/face.csv"


@pytest.fixture
def text(shared_data):
    return lambda name: (shared_data / "vendors" / name).read_text()


@pytest.fixture
def table(text):
    return lambda name: pd.read_csv(io.StringIO(text(name)))


def score(content, **options):
    content = content if isinstance(content, str) else content.to_csv(index=False)
    return score_outputs([Source.from_bytes("a.csv", content.encode())], options=Options(**options)).outputs


@pytest.mark.parametrize("name", ["affdex_sdk/conversation.csv", "affdex_sdk/video6_pandas.csv"])
def test_affdex_divided_by_100_is_a_question(table, name):
    clean = table(name)
    divided = clean.assign(**{emotion: clean[emotion] / 100 for emotion in affdex.EMOTIONS})
    with pytest.raises(UnclearScaleError, match="divided by 100"):
        score(divided)
    pd.testing.assert_frame_equal(score(divided, scale="probability"), score(clean))
    resting = clean[clean[list(affdex.EMOTIONS)].max(axis=1) < 1]
    pd.testing.assert_frame_equal(score(resting, scale="probability"), score(resting))


@pytest.mark.parametrize("name", [FER, "fer/two_faces_data.csv", HUME, "affdex_sdk/video6_pandas.csv"])
@pytest.mark.parametrize("rounded", [False, True])
def test_a_row_of_averages_is_refused(table, name, rounded):
    rows = table(name)
    means = rows.mean(numeric_only=True)
    last = means.round(2).drop(["Frame", "Time", "TimeStamp"], errors="ignore") if rounded else means
    rows = pd.concat([rows, last.to_frame().T])
    with pytest.raises(InputError, match=rf"row {len(rows) + 1}\b.*(average|total|not a time)"):
        score(rows)


@pytest.mark.parametrize("name", [FER, FACEREADER, IMOTIONS])
@pytest.mark.parametrize("copied", [slice(-60, -20), slice(10, None)])
def test_repeated_rows_are_refused(text, name, copied):
    lines = text(name).rstrip("\n").split("\n")
    with pytest.raises(InputError, match="twice"):
        score("\n".join(lines + [line for line in lines[copied] if "Video Time" not in line]))


def test_times_without_their_hours_may_start_again():
    rows = "".join(f"{time}\t0.{at}\t0.2\n" for at, time in enumerate(["00:00.0", "59:59.9", "00:00.0"]))
    assert score(f"Video Time\tHappy\tScared\n{rows}")["frames"][0] == 3


def test_without_frame_numbers_only_one_face_can_be_read(table):
    one = table("pyfeat/001_classic.csv")
    pd.testing.assert_frame_equal(score(one.drop(columns="frame")), score(one))
    with pytest.raises(InputError, match="no “frame” column"):
        score(table("pyfeat/two_faces_image.csv").drop(columns="frame"))
    pd.testing.assert_frame_equal(score(table(HUME).drop(columns="Frame")), score(table(HUME)))


@pytest.mark.parametrize("without", [[], ["contempt"]])
def test_a_short_clip_of_a_resting_face_is_read(table, without):
    rows = table("affdex_sdk/conversation.csv").drop(columns=without)
    faintest = rows[rows[["disgust", "sadness"]].max(axis=1) < 0.01]
    assert score(faintest)["frames_with_face"][0] == len(faintest) > 1


def test_a_still_face_may_end_on_its_mean():
    rows = [f"{at},0.{200 + step},0.{300 + step},0.{500 - 2 * step}" for at, step in enumerate([0, 2, 1, 1])]
    assert score("\n".join(["frame,anger,fear,joy", *rows]))["frames"][0] == 4


@pytest.mark.parametrize("times", [[0, 0, 33, 66, 0, 100], [0, 33, 66, 0, 0], [0, 33, 0, 33, 66], [0, 33, 66, 33, 99]])
def test_imotions_times_may_stumble_over_a_still_face(times):
    rows = [f"a\ttest\tEmotient FACET\t{time}\t1\t-4.6\t-1.2" for time in times]
    header = "Name\tStimulusName\tEventSource\tFrameTime\tNoOfFaces\tJoy Evidence\tAnger Evidence"
    assert score("\n".join([header, *rows]))["frames"][0] == len(times)


def test_fer_may_pass_through_the_same_scores_twice():
    random = np.random.default_rng(0)
    flicker = [[10 + a, 20 + b, 70 - a - b] for a, b in random.integers(-1, 2, (3000, 2))]
    smile = [[0, happy, 100 - happy] for happy in range(50, 101)]
    rows = pd.DataFrame(np.array([*smile, *flicker, *smile]) / 100, columns=["angry0", "happy0", "neutral0"])
    assert score(rows.assign(box0="[1, 2, 30, 40]"))["frames"][0] == len(rows)


def test_an_emptied_time_is_named():
    with pytest.raises(InputError, match=r"row 3.*An empty cell is not a time"):
        score("Video Time\tHappy\tScared\n00:00.0\t0.1\t0.2\n\t0.3\t0.2\n00:00.2\t0.1\t0.2\n")

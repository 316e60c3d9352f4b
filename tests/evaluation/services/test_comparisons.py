import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

from affectbench.cli import main
from evaluation.models import Run
from foundation.jobs import run_pending
from tests.small_study import (
    ALL_RIGHT,
    CLIPS,
    FRAMES,
    HALF_RIGHT,
    add_clips,
    add_judgements,
    add_outputs,
    finished_report,
)

pytestmark = pytest.mark.django_db(transaction=True)


def compared(api, study, *texts):
    first, second = (add_outputs(study, text).runs.get().pk for text in texts)
    address = f"/api/studies/{study.pk}/runs/{first}/compare/{second}/"
    assert api.get(address).status_code == 409
    return awaited(api, address)


def awaited(api, address):
    for _ in ("matching the runs", "the report", "comparing"):
        api.get(address)
        run_pending()
    return api.get(address).json()


def test_the_paired_test_is_students_on_independent_clips(api, study):
    clips = pd.DataFrame({"clip": [f"c{number}" for number in range(40)], "emotion": "anger"})
    right = [pd.Series(clips.index % step > 0) for step in (2, 5)]
    add_clips(study, clips.to_csv(index=False))
    answers = [clips[["clip"]].assign(label=hits.map({True: "anger", False: "fear"})) for hits in right]
    found = compared(api, study, *(table.to_csv(index=False) for table in answers))
    test = stats.ttest_rel(right[1].astype(float), right[0].astype(float))
    assert (found["first"]["value"], found["second"]["value"]) == pytest.approx((0.5, 0.8))
    assert list(found["difference"].values()) == pytest.approx([0.3, *test.confidence_interval(), test.pvalue])
    assert {row["clip"] for row in found["changed"]} == set(clips["clip"][right[0] != right[1]])


def test_without_intended_labels_the_majority_is_right(api, study):
    add_clips(study, "clip\na\nb\nc\nd\n")
    add_judgements(study)
    found = compared(api, study, HALF_RIGHT, ALL_RIGHT.replace("b,fear\n", ""))
    assert found["reference"] == "majority"
    assert (found["first"]["value"], found["second"]["value"]) == pytest.approx((1 / 3, 2 / 3))
    assert found["changed"][0] == {"clip": "b", "reference": "anger", "first": "fear", "second": None}


def test_lacking_labels_show_wherever_the_leaderboard_does(web, study, tmp_path):
    add_clips(study)
    add_outputs(study, FRAMES)
    finished_report(study)
    (tmp_path / "clips.csv").write_text(CLIPS)
    (tmp_path / "Alpha.csv").write_text(FRAMES)
    files = {"--clips": "clips.csv", "--outputs": "Alpha.csv", "--report": "report.html"}
    printed = CliRunner().invoke(main, ["evaluate", *(f"{option}={tmp_path / name}" for option, name in files.items())])
    page = web.get(f"/studies/{study.pk}/leaderboard/").text
    for text in (page, printed.stdout, (tmp_path / "report.html").read_text()):
        assert "lacks disgust, sadness, surprise" in text


def test_a_comparison_follows_a_change_of_the_intended_labels(api, study):
    add_clips(study)
    assert compared(api, study, HALF_RIGHT, ALL_RIGHT)["second"]["value"] == 1
    first, second = Run.objects.order_by("pk").values_list("pk", flat=True)
    address = f"/api/studies/{study.pk}/runs/{first}/compare/{second}/"
    add_clips(study, CLIPS.replace("a,anger", "a,fear"))
    assert api.get(address).status_code == 409
    assert awaited(api, address)["second"]["value"] == 0.75


def test_changed_answers_come_a_page_at_a_time(api, study):
    clips = pd.DataFrame({"clip": [f"c{number:03}" for number in range(250)]})
    add_clips(study, clips.assign(emotion="anger").to_csv(index=False))
    found = compared(api, study, *(clips.assign(label=label).to_csv(index=False) for label in ("anger", "fear")))
    rest = api.get(found["next"]).json()
    assert (found["count"], rest["next"]) == (250, None)
    assert [row["clip"] for row in found["changed"] + rest["changed"]] == list(clips["clip"])

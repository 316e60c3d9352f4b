import subprocess
import sys

import pandas as pd
import pytest

import affectbench

TABLES = ("clips", "judgements", "coders", "outputs")


def test_plain_dataframes_and_paths_give_the_same_figures(shared_data):
    paths = {name: shared_data / "dupre2020" / f"{name}.csv" for name in TABLES}
    frames = {name: pd.read_csv(path) for name, path in paths.items()}
    report = affectbench.evaluate(**frames)
    assert report.figure("accuracy", "Emotient").value == pytest.approx(0.6190, abs=5e-5)
    assert report.figure("fleiss_kappa", "coders").value == pytest.approx(0.58, abs=5e-3)
    assert report.settings.scales == ("genuineness",)
    assert "04530v128" in report.notes[0]
    pd.testing.assert_frame_equal(
        affectbench.evaluate(**paths | {"outputs": [str(paths["outputs"])]}).figures, report.figures
    )
    for name, path in paths.items():
        pd.testing.assert_frame_equal(frames[name], pd.read_csv(path))


def test_numbers_serve_as_names_and_labels(shared_data):
    answers = pd.read_csv(shared_data / "agreement/face_answers.csv").set_axis(["clip", "coder", "label"], axis=1)
    for labels in (None, [0, 1, 2, 3], "0, 1, 2, 3"):
        report = affectbench.evaluate(judgements=answers, labels=labels)
        assert report.settings.labels == ("0", "1", "2", "3")
        assert report.figure("fleiss_kappa", "coders").value == pytest.approx(0.494855, abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "nothing to evaluate"),
        ({"judgements": "absent.csv", "method": "best"}, "no method"),
        ({"judgements": "absent.csv", "labels": " , "}, "labels is empty"),
        ({"judgements": "absent.csv"}, "absent.csv"),
        ({"judgements": pd.DataFrame({"clip": ["a"], "coder": ["b"]})}, "label"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(affectbench.InputError, match=message):
        affectbench.evaluate(**arguments)


def test_importing_loads_only_what_is_needed():
    script = """
import sys, affectbench
print("pandas" in sys.modules)
affectbench.evaluate
print([name for name in ("django", "scipy.stats", "sklearn") if name in sys.modules])
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["False", "[]"]

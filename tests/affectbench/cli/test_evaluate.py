import csv
import io

import pytest
from click.testing import CliRunner

from affectbench.cli import main
from affectbench.cli.evaluate import command
from evaluation.stats.inputs import METHODS, REFERENCES
from evaluation.stats.pooling import POOLINGS
from evaluation.vendors import SCALES

FILES = {
    "clips": "clip,emotion\na,happiness\nb,fear\nc,fear\n",
    "judgements": "clip,coder,label\na,P,happiness\na,Q,happiness\nb,P,fear\nb,Q,other\nc,P,anger\nc,Q,anger\n",
    "outputs": "classifier,clip,label,confidence\n=Acme,a,happiness,0.9\n=Acme,b,anger,0.4\n=Acme,c,anger,0.5\n",
}


@pytest.fixture
def run(tmp_path):
    def invoke(*options, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text)
        paths = [part for name in files for part in (f"--{name}", str(tmp_path / f"{name}.csv"))]
        return CliRunner().invoke(main, ["evaluate", *paths, *options], catch_exceptions=False)

    return invoke


def values(result):
    rows = csv.DictReader(io.StringIO(result.stdout))
    return {(row["statistic"], row["source"], row["detail"]): row["value"] for row in rows}


def test_csv_has_the_fixed_columns_full_precision_and_empty_undefined_values(run):
    result = run("--format", "csv", **FILES)
    assert result.stdout.splitlines()[0] == "statistic,condition,source,detail,value,low,high,p"
    assert float(values(result)["accuracy", "'=Acme", ""]) == 1 / 3
    assert values(result)["tpr", "panel", "sadness"] == ""
    assert "intended label" in result.stderr


def test_text_is_a_leaderboard_with_agreement_and_reasons(run):
    lines = [" ".join(line.split()) for line in run(**FILES).stdout.splitlines()]
    assert lines[0] == "3 clips, 2 coders, 6 judgements, 1 classifier"
    for start in ("1 =Acme 33.33% [", "panel 66.67% [", "Fleiss' kappa 0.538", "– disgust, sadness, surprise: Nobody"):
        assert any(line.startswith(start) for line in lines), start


def test_judgements_alone_give_agreement_and_consensus(run):
    printed = run(judgements=FILES["judgements"]).stdout
    assert "Agreement among coders" in printed
    assert "Clips by consensus label" in printed
    assert "panel" not in printed


def test_outputs_alone_say_why_nothing_is_scored(run):
    result = run(outputs=FILES["outputs"])
    assert result.exit_code == 0
    assert "no answer here on a clip with a reference label" in result.stdout


def test_the_reference_can_be_chosen(run):
    assert values(run("--format", "csv", "--reference", "majority", **FILES))["accuracy", "'=Acme", ""] == "0.8"


def test_pooling_decides_a_clip_from_its_frames(run):
    frames = "clip,frame,anger,disgust,fear,happiness,sadness,surprise\na,0,0,0,0.999,0.001,0,0\n"
    frames += "".join(f"a,{frame},0,0,0.1,0.9,0,0\n" for frame in (1, 2, 3))
    for pooling, accuracy in (("odds", "0"), ("mean", "1")):
        result = run("--format", "csv", "--pooling", pooling, clips="clip,emotion\na,happiness\n", outputs=frames)
        assert [value for key, value in values(result).items() if key[0] == "accuracy"] == [accuracy]


def test_a_refusal_names_the_place_and_prints_no_figures(run):
    result = run("--labels", "happiness,fear", **FILES)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "judgements.csv, row 6" in result.stderr


def test_a_report_needs_a_name_that_cannot_be_a_tables(run, tmp_path):
    for name, reason in (("clips.csv", "ends in .html"), ("absent/report.html", "no folder")):
        result = run("--report", str(tmp_path / name), **FILES)
        assert (result.exit_code, result.stdout) == (2, "")
        assert reason in result.stderr
    assert (tmp_path / "clips.csv").read_text() == FILES["clips"]


def test_the_choices_are_those_of_the_statistics():
    choices = {option.name: tuple(getattr(option.type, "choices", ())) for option in command.params}
    wanted = {"method": METHODS, "reference": REFERENCES, "pooling": POOLINGS, "scale": SCALES}
    assert {name: choices[name] for name in wanted} == wanted

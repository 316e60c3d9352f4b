from click.testing import CliRunner

from affectbench.cli import main

HEADER = "classifier,clip,frames_with_face,several_faces,label,confidence,anger,disgust,fear,happiness,sadness,surprise"


def score(*arguments):
    return CliRunner().invoke(main, ["score", *map(str, arguments)])


def test_prints_a_row_a_clip_which_reads_back_unchanged(tmp_path):
    (tmp_path / "Acme").mkdir()
    (tmp_path / "Acme" / "007.csv").write_text("frame,joy,anger\n0,50,0\n1,,\n")
    (tmp_path / "Acme" / "away.csv").write_text("frame,joy,anger\n0,,\n")
    result = score(tmp_path / "Acme", "--scale", "percent")
    assert result.stdout.splitlines() == [
        HEADER,
        "Acme,007,1,0,happiness,1,0,0,0,1,0,0",
        "Acme,away,0,0,undetermined,0,,,,,,",
    ]
    assert "no scores for “disgust”" in result.stderr
    (tmp_path / "again.csv").write_text(result.stdout)
    assert score(tmp_path / "again.csv").stdout == result.stdout


def test_options_name_columns_labels_and_pooling(tmp_path):
    (tmp_path / "x.csv").write_text("Film,frame,Freude,fear\na,0,1,0\na,1,.2,.8\na,2,.2,.8\na,3,.2,.8\n")
    options = "--column clip=Film --map Freude=joy --labels joy,fear --pooling vote --classifier X"
    assert score(tmp_path / "x.csv", *options.split()).stdout.splitlines()[1] == "X,a,4,0,fear,0.75,0.25,0.75"


def test_an_unproved_scale_is_refused_with_the_option_to_give(tmp_path):
    (tmp_path / "x.csv").write_text("joy,anger\n0.5,0.1\n")
    result = score(tmp_path / "x.csv")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--scale" in result.stderr

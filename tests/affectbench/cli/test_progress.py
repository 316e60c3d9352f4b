import pytest
from click.testing import CliRunner

from affectbench.cli import _progress, main


@pytest.mark.parametrize("command", [["score"], ["evaluate", "--clips", "clips.csv", "--outputs"]])
def test_only_a_long_reading_shows_progress_and_never_in_the_results(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clips.csv").write_text("clip,emotion\na,anger\nb,fear\n")
    (tmp_path / "model").mkdir()
    for clip in "ab":
        (tmp_path / "model" / f"{clip}.csv").write_text("frame,anger,fear\n1,0.8,0.2\n")

    def run(quiet_seconds):
        monkeypatch.setattr(_progress, "QUIET_SECONDS", quiet_seconds)
        return CliRunner().invoke(main, [*command, "model"])

    short, long = run(3600), run(0)
    assert (short.exit_code, long.stdout) == (0, short.stdout)
    assert "Reading" not in short.stderr
    assert long.stderr.startswith("Reading outputs: 50% (1 of 2 files)\nReading outputs: 100% (2 of 2 files)\n")

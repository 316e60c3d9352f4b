import io
import re
import subprocess
import sys
import threading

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


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.ticked = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        written = super().write(text)
        if "…" in text:
            self.ticked.set()
        return written


def test_a_terminal_sees_the_seconds_of_work_that_cannot_be_counted(monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    with _progress.shown_progress("Reading", waiting="Evaluating"):
        assert terminal.ticked.wait(30)
    assert re.fullmatch(r"(\rEvaluating… \d+ s)+\r +\r", terminal.getvalue())


def test_help_loads_no_heavy_library_and_cuts_no_line_short():
    program = """
import sys
from affectbench.cli import main
for name in [[], *([name] for name in main.list_commands(None))]:
    main([*name, "--help"], standalone_mode=False, terminal_width=78)
assert not {"django", "numpy", "pandas", "celery", "httpx"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not re.search(r"[a-z',]\.\.\.$", done.stdout.split("Usage:")[1], re.MULTILINE)

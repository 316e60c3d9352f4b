"""The manual's examples, run as they stand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run(command, folder):
    """As a user would: with no Django settings, and a data folder that must not come into being."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO")}
    environment["AFFECTBENCH_HOME"] = str(folder / "home")
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not (folder / "home").exists()


def test_the_python_examples_hold(tmp_path):
    run([sys.executable, "-c", "\n".join(blocks("python.md", "python"))], tmp_path)
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "A made-up study" in html
    assert html.count(">Simulated data<") == html.count('class="drawing"') > 0


def test_the_authors_files_lead_to_the_papers_figures(shared_data, tmp_path):
    for original in (shared_data / "dupre2020/original").glob("*.RDS"):
        (tmp_path / original.name).symlink_to(original)
    run([sys.executable, "-c", *blocks("reproducing.md", "python")], tmp_path)
    run(["sh", "-c", *blocks("reproducing.md", "sh")], tmp_path)
    figures = pd.read_csv(tmp_path / "figures.csv")
    values = figures.drop_duplicates(["statistic", "condition", "source"])
    values = values.set_index(["statistic", "condition", "source"])["value"]
    page = (DOCS / "reproducing.md").read_text("utf-8")
    printed = re.findall(r"^\| `(\w+)` \| (\w+) \| ([\w ]+) \| (-?\d+\.(\d+)) \|$", page, re.MULTILINE)
    assert len(printed) == 11
    for *key, value, decimals in printed:
        assert values[tuple(key)] == pytest.approx(float(value), abs=max(0.5 * 10 ** -len(decimals), 2e-4)), key
    assert values["accuracy", "all", "panel"] == pytest.approx(0.8495, abs=5e-5)
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "937 clips (467 posed and 470 spontaneous) of 225 subjects" in html
    assert "<script" not in html

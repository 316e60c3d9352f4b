"""The manual's examples, run as they stand, on made-up files. Those that cannot be run are checked."""

import re
import shlex
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import click
import pandas as pd
import pytest
import yaml

from affectbench.cli import main
from tests import small_study
from tests.installation import environment, serving
from tests.numbered_video import numbered_video

ROOT = Path(__file__).resolve().parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
CODE, DATA = ("sh", "python"), ("csv", "json", "text")

# One shell runs these pages in this order, beside one server.
WITH_A_SERVER = ["api.md", "README.md", "protocols.md", "results.md", "files.md", "segmenting.md", "backup.md"]
RUN = {*WITH_A_SERVER, "python.md", "reproducing.md"}
# By page and by how the block begins.
NOT_RUN = {
    ("README.md", "make run"): "serves until it is stopped, and runs this suite",
    ("README.md", "pip install"): "installs from a package index",
    ("reproducing.md", "pip install"): "installs from a package index",
    ("deployment.md", "umask"): "needs Docker and a public name",
    ("deployment.md", "docker compose exec"): "needs Docker",
    ("deployment.md", "affectbench serve"): "needs Redis and a public name; test_deployment.py starts these processes",
}

FILES = {
    "clips.csv": small_study.CLIPS,
    "judgements.csv": small_study.JUDGEMENTS,
    "outputs.csv": small_study.HALF_RIGHT,
    "exports/all.csv": small_study.ALL_RIGHT,
    "tabelle.csv": "Film,Bild,Freude,Angst\nfilm1,1,0.9,0.1\n",
    "net.csv": "clip,frame,out0,out1\nnet1,1,0.2,0.7\n",
    "s01.eaf": """<ANNOTATION_DOCUMENT><HEADER TIME_UNITS="milliseconds"/><TIME_ORDER>
        <TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="200"/><TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="600"/></TIME_ORDER>
        <TIER TIER_ID="expressions"><ANNOTATION>
        <ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2">
        <ANNOTATION_VALUE>smile</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER></ANNOTATION_DOCUMENT>""",
}


def text_of(page):
    return PAGES[page].read_text("utf-8")


def prose_of(page):
    return FENCE.sub("", text_of(page))


def excuses_for(page, block):
    return [key for key in NOT_RUN if key[0] == page and block.startswith(key[1])]


def script(language, *pages):
    blocks = [(page, block) for page in pages for kind, block in FENCE.findall(text_of(page)) if kind == language]
    return "\n".join(block for page, block in blocks if not excuses_for(page, block))


def run(language, code, folder):
    """As a user would, with `folder/home` as the data folder."""
    variables = environment(folder / "home") | {"no_proxy": "127.0.0.1"}
    variables["PATH"] = f"{Path(sys.executable).parent}:{variables['PATH']}"
    program = [sys.executable] if language == "python" else ["bash", "-euo", "pipefail"]
    done = subprocess.run(
        [*program, "-c", code], cwd=folder, env=variables, input="", capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_whole_study_runs_through_the_api_and_the_commands(tmp_path):
    for folder in ("home", "videos", "exports"):
        (tmp_path / folder).mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    with zipfile.ZipFile(tmp_path / "evidence.zip", "w") as evidence:
        evidence.writestr("zipped1.csv", "frame,anger,fear\n1,2.5,-1.5\n")
    numbered_video(tmp_path / "s01.avi", frames=25)
    (tmp_path / "videos/a.avi").symlink_to(tmp_path / "s01.avi")

    with serving(tmp_path / "home", "--workers", 1) as server:
        printed = run("sh", script("sh", *WITH_A_SERVER).replace("http://127.0.0.1:8000", server.url), tmp_path)
    run("python", script("python", *WITH_A_SERVER), tmp_path)

    assert (printed.count("done: "), printed.count("failed: ")) == (2, 0)
    assert f"{server.url}/code/" in printed
    assert '{"condition":"all","source":"outputs","accuracy":0.5}' in printed
    assert "Added 1 run." in printed
    for clip, label in [("zipped1", "anger"), ("film1", "happiness"), ("net1", "fear")]:
        assert f",{clip},1,0,{label}," in printed
    assert "\naccuracy,all,all,,1" in (tmp_path / "figures.csv").read_text()
    assert (tmp_path / "accuracy.pdf").read_bytes().startswith(b"%PDF")
    assert len(pd.read_csv(tmp_path / "labels.csv")) == len(pd.read_csv(tmp_path / "clips.csv"))
    assert len(pd.read_csv(tmp_path / "all-judgements.csv")) == len(pd.read_csv(tmp_path / "judgements.csv"))
    assert (tmp_path / "clips/s01_00000200-00000600.mp4").exists()
    assert (tmp_path / "restored/secret-key").read_text() == (tmp_path / "home/secret-key").read_text()


def test_the_python_examples_hold(tmp_path):
    run("python", script("python", "python.md"), tmp_path)
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "A made-up study" in html
    assert html.count(">Simulated data<") == html.count('class="drawing"') > 0
    assert not (tmp_path / "home").exists()
    assert not script("sh", "python.md")


def test_the_authors_files_lead_to_the_papers_figures(shared_data, tmp_path):
    for original in (shared_data / "dupre2020/original").glob("*.RDS"):
        (tmp_path / original.name).symlink_to(original)
    for language in ("python", "sh"):
        run(language, script(language, "reproducing.md"), tmp_path)
    assert not (tmp_path / "home").exists()
    figures = pd.read_csv(tmp_path / "figures.csv")
    values = figures.drop_duplicates(["statistic", "condition", "source"])
    values = values.set_index(["statistic", "condition", "source"])["value"]
    row = r"^\| `(\w+)` \| (\w+) \| ([\w ]+) \| (-?\d+\.(\d+)) \|$"
    printed = re.findall(row, text_of("reproducing.md"), re.MULTILINE)
    assert len(printed) == 11
    for *key, value, decimals in printed:
        assert values[tuple(key)] == pytest.approx(float(value), abs=max(0.5 * 10 ** -len(decimals), 2e-4)), key
    assert values["accuracy", "all", "panel"] == pytest.approx(0.8495, abs=5e-5)
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "937 clips (467 posed and 470 spontaneous) of 225 subjects" in html
    assert "<script" not in html


def test_every_block_is_run_or_has_a_reason():
    used = []
    for page in PAGES:
        assert not re.search(r"\n\n {4}\S|```", prose_of(page)), f"{page}: fence each block, at the line's start"
        for language, block in FENCE.findall(text_of(page)):
            assert language in CODE + DATA, f"{page}: name the language of {block!r}"
            excuses = excuses_for(page, block)
            assert language in DATA or page in RUN or excuses, f"{page}: run {block!r}, or list it in NOT_RUN"
            if excuses:
                subprocess.run(["bash", "-n", "-c", block], check=True)
            used += excuses
    assert sorted(used) == sorted(NOT_RUN)


def commands_in(page):
    """The words of each command in a block or between backticks."""
    blocks = [block for language, block in FENCE.findall(text_of(page)) if language == "sh"]
    lines = re.split(r"\n|&&", "".join(blocks).replace("\\\n", ""))
    for line in lines + re.findall(r"`([^`]+)`", prose_of(page)):
        if re.search(r"(^|\s)(affectbench|make|docker compose) ", line):
            yield shlex.split(line, comments=True)


def check_our_command(words):
    command, context = main, click.Context(main)
    while isinstance(command, click.Group) and words and words[0].islower() and not words[0].startswith("-"):
        command = command.get_command(context, words.pop(0))
        assert command
    options = {name: option for option in command.get_params(context) for name in option.opts}
    for word, value in zip(words, [*words[1:], None], strict=False):
        if word.startswith("--"):
            assert word in options
            if value and isinstance(options[word].type, click.Choice):
                assert value in options[word].type.choices


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_and_options_that_a_page_names_exist(page):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    for words in commands_in(page):
        if words[0] == "make":
            assert f"\n{words[1]}:" in (ROOT / "Makefile").read_text()
        if "affectbench" in words:
            start = words.index("affectbench")
            assert words[0] != "docker" or words[start - 1] in services
            check_our_command(words[start + 1 :])


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)$", prose_of(target.name), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], file


def test_every_page_and_command_is_listed():
    assert {"README.md", *re.findall(r"\(docs/([\w-]+\.md)\)", text_of("README.md"))} == set(PAGES)
    assert set(re.findall(r"`affectbench ([a-z]+)", text_of("api.md"))) == set(main.list_commands(None))


def test_the_citation_and_the_changelog_name_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == version
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text()

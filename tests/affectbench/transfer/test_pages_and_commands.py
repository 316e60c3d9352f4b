import stat

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from affectbench.cli import main
from annotation.models import Study
from tests.archives import ARCHIVE, members_of, rows_of


@pytest.fixture
def affectbench(monkeypatch):
    monkeypatch.setattr("affectbench.startup.open_installation", lambda: None)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)))


def test_the_commands_import_and_export(affectbench, owner, outsider, tmp_path):
    assert "no account named “nobody”" in affectbench("import", ARCHIVE, "--owner", "nobody").output
    assert "owned by outsider" in affectbench("import", ARCHIVE, "--owner", "outsider").output
    study, target = Study.objects.get(memberships__user=outsider), tmp_path / "copy.zip"

    assert f"{study.pk}  Simulated study" in affectbench("export", "Another", target).output
    assert "could not be written" in affectbench("export", study.pk, tmp_path / "absent" / "copy.zip").output
    assert affectbench("export", "Simulated study", target).exit_code == 0
    assert "exists already" in affectbench("export", study.pk, target).output
    assert (list(tmp_path.iterdir()), stat.S_IMODE(target.stat().st_mode)) == ([target], 0o600)
    assert rows_of(members_of(target.read_bytes()), "judgements") == rows_of(members_of(), "judgements")
    assert study.log.latest("id").who == "the administrator"


def test_a_study_comes_in_plays_and_goes_out_through_the_pages(researcher, worker):
    page = researcher
    page.get_by_role("link", name="import a study").click()
    page.locator("input[type=file]").set_input_files({"name": "a.zip", "mimeType": "text/plain", "buffer": b"no"})
    expect(page.get_by_text("Nothing was imported. This is not a study archive")).to_be_visible(timeout=60_000)
    page.locator("input[type=file]").set_input_files(ARCHIVE)
    page.get_by_role("link", name="Open the study").click(timeout=60_000)

    study = Study.objects.get()
    page.goto(f"/studies/{study.pk}/clips/{study.clips.get(name='a').pk}/")
    assert page.locator("video").first.evaluate("video => (video.muted = true, video.play().then(() => true))")

    page.get_by_role("link", name="Archive").click()
    page.get_by_role("button", name="Make an archive").click()
    with page.expect_download(timeout=60_000) as download:
        page.get_by_role("link", name="Download").click(timeout=60_000)
    assert download.value.suggested_filename == "simulated-study.affectbench.zip"
    assert members_of(download.value.path().read_bytes()).keys() == members_of().keys()

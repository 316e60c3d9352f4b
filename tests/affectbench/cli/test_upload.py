import pytest
from click.testing import CliRunner

from affectbench.cli import main
from evaluation.models import OutputUpload, Run
from foundation.accounts.services import api_token_create
from tests.small_study import HALF_RIGHT, UNPROVED_SCALE, add_clips


@pytest.fixture
def upload(study, owner, live_server):
    add_clips(study)
    own_token = api_token_create(owner, name="tests")[1]

    def run(*arguments, answer=None, token=own_token, study_id=study.pk):
        command = ["upload", *map(str, arguments), "--study", str(study_id), "--server", live_server.url]
        return CliRunner().invoke(main, command, input=answer, env={"AFFECTBENCH_TOKEN": token})

    return run


def test_a_folder_goes_in_batches_and_counts_only_when_agreed(upload, worker, tmp_path):
    folder = tmp_path / "Alpha"
    folder.mkdir()
    for name in ["a", "b", *range(205), ".hidden"]:
        (folder / f"{name}.csv").write_text("frame,anger,fear\n1,0.9,0.1\n2,,\n")
    declined = upload(folder, answer="n\n")
    assert (declined.exit_code, Run.objects.count()) == (1, 0)
    assert "2 matched, 205 unmatched, 2 missing" in declined.stdout
    assert "414; 207 without a face" in declined.stdout
    assert upload(folder, answer="y\n").exit_code == 0
    assert "nothing changed" in upload(folder).stdout
    assert Run.objects.get().classifier.name == "Alpha"


def test_an_unproved_scale_is_refused_until_it_is_stated(upload, worker, tmp_path):
    (file := tmp_path / "x.csv").write_text(UNPROVED_SCALE)
    refused = upload(file, "--yes")
    assert (refused.exit_code, "--scale" in refused.stderr) == (1, True)
    assert upload(file, "--yes", "--scale", "percent", "--classifier", "Beta").exit_code == 0
    assert Run.objects.get().classifier.name == "Beta"


def test_a_wrong_token_or_study_is_named_before_anything_is_sent(upload, study, tmp_path):
    (file := tmp_path / "x.csv").write_text(HALF_RIGHT)
    assert "AFFECTBENCH_TOKEN" in upload(file, token="").stderr
    assert "unknown or revoked" in upload(file, token="wrong").stderr
    assert "There is no study" in upload(file, study_id=study.pk + 1).stderr
    assert not OutputUpload.objects.exists()

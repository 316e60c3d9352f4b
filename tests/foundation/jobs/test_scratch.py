import tempfile

from foundation.jobs import scratch


def test_a_new_worker_removes_the_folders_of_dead_ones_only(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "_kept", [])

    def start_worker():
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        return scratch.own_scratch_folder()

    dead, living = start_worker(), start_worker()
    scratch._kept[0].release()
    (dead / scratch.LOCK).touch()
    new = start_worker()
    assert set(tmp_path.iterdir()) == {living, new}
    assert tempfile.gettempdir() == str(new)

import stat
import subprocess
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil
import pytest

from tests.installation import command, environment, serving


def refusal(home, *arguments):
    done = subprocess.run(command(*arguments), env=environment(home), capture_output=True, text=True, timeout=60)
    assert done.returncode
    assert "Traceback" not in done.stderr
    return done.stderr


def survivors(processes):
    _, alive = psutil.wait_procs(processes, timeout=5)
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


def test_a_first_start_is_private_and_names_the_first_step(tmp_path, browser):
    (tmp_path / "evaluation.py").write_text("raise SystemExit('a user script in the working folder')")
    with serving(tmp_path) as server, browser.new_context() as context:
        assert urlopen(f"{server.url}/healthz").status == 200
        assert server.url.startswith("http://127.0.0.1:")
        for name in ("secret-key", "affectbench.sqlite3"):
            assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600
        with pytest.raises(HTTPError) as missing:
            urlopen(f"{server.url}/nowhere")
        assert b"DEBUG" not in missing.value.read()
        assert "javascript" in urlopen(f"{server.url}/static/coding/main.js").headers["Content-Type"]
        for way_out in ("../..", "%2e%2e/%2e%2e"):
            with pytest.raises(HTTPError, match="404"):
                urlopen(f"{server.url}/static/coding/{way_out}/manage.py")
        page = context.new_page()
        page.goto(server.sign_in_link)
        assert page.get_by_role("heading").inner_text() == "Create your first study"
        assert "another --port" in refusal(tmp_path, "serve", "--port", urlsplit(server.url).port)
        children = psutil.Process(server.process.pid).children(recursive=True)
    assert (server.process.returncode, survivors(children)) == (0, [])


def test_no_child_outlives_a_killed_server(tmp_path):
    with serving(tmp_path) as server:
        children = psutil.Process(server.process.pid).children(recursive=True)
        server.process.kill()
        assert len(children) >= 3
        assert survivors(children) == []


def test_it_does_not_face_the_network_by_accident(tmp_path):
    assert "AFFECTBENCH_URL" in refusal(tmp_path, "serve", "--host", "0.0.0.0")

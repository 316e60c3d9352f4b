import shutil
import subprocess
import sys

import httpx

from benchmarks.servers import free_port, stopped_after, wait_until
from tests.conftest import unavailable
from tests.installation import environment, serving


def test_celery_workers_catch_up_on_jobs_from_while_redis_was_down(tmp_path):
    redis = shutil.which("redis-server") or unavailable("redis-server is not installed")
    port = free_port()
    scaled = {"REDIS_URL": f"redis://127.0.0.1:{port}/0"}
    broker = [redis, "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--loglevel", "warning"]
    celery = [sys.executable, "-P", "-m", "celery", "-A", "affectbench.celery", "worker", "--concurrency", "1"]
    with serving(tmp_path, "--workers", 1, **scaled) as server, httpx.Client(base_url=server.url, timeout=30) as client:
        client.get(server.sign_in_link)
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        client.post("/api/studies/", json={"name": "Pilot"})

        def send(clip):
            client.post(
                "/api/studies/1/clips/upload/", files={"files": ("clips.csv", f"clip\n{clip}")}
            ).raise_for_status()

        def clips():
            return [clip["name"] for clip in client.get("/api/studies/1/clips/").json()["results"]]

        send("while-down")
        assert clips() == []
        with (
            stopped_after(subprocess.Popen(broker, cwd=tmp_path)),
            stopped_after(subprocess.Popen(celery, cwd=tmp_path, env=environment(tmp_path) | scaled)),
        ):
            wait_until(lambda: clips() == ["while-down"], "the sweep")
            send("while-up")
            wait_until(lambda: len(clips()) == 2, "the worker")
        assert clips() == ["while-down", "while-up"]

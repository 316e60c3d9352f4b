import httpx

from benchmarks import servers
from benchmarks.processes import wait_until
from tests.installation import environment, serving


def test_celery_workers_catch_up_on_jobs_from_while_redis_was_down(tmp_path):
    with servers.postgres("fsync=off") as database, servers.redis() as broker:
        broker.kill()
        scaled = servers.scaled_variables(database, broker)
        with (
            serving(tmp_path, "--workers", 1, **scaled) as server,
            httpx.Client(base_url=server.url, timeout=30) as client,
        ):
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
            broker.start()
            with servers.worker("--queue", "default", "--concurrency", "1", env=environment(tmp_path) | scaled):
                wait_until(lambda: clips() == ["while-down"], "the sweep")
                send("while-up")
                wait_until(lambda: len(clips()) == 2, "the worker")
            assert clips() == ["while-down", "while-up"]

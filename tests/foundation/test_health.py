import socket

import pytest

from foundation import health
from foundation.jobs import QUEUES, REPORTS, presence

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def embedded(settings, tmp_path):
    settings.REDIS_URL, settings.HOME = "", tmp_path


def ready(client):
    health.readiness.cache_clear()
    return client.get("/readyz")


def test_it_is_ready_only_while_every_queue_has_a_worker(client, monkeypatch):
    presence.mark_present([REPORTS])
    workers = {"default": False, "reports": True, "video": False}
    reply = ready(client)
    assert (reply.status_code, reply.json()) == (
        503,
        {"ready": False, "database": True, "storage": True, "workers": workers},
    )
    presence.mark_present(QUEUES)
    assert ready(client).status_code == 200
    monkeypatch.setattr(presence, "PRESENT_SECONDS", -60)
    assert not any(ready(client).json()["workers"].values())


def test_a_failing_part_is_named_without_its_cause(client, monkeypatch):
    def refuse(*_):
        raise PermissionError("/a/private/path")

    presence.mark_present(QUEUES)
    monkeypatch.setattr(health, "store", refuse)
    reply = ready(client)
    assert (reply.status_code, reply.json()["storage"], "private" in reply.text) == (503, False, False)


def test_asking_again_at_once_checks_nothing(client, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(health, "FRESH_SECONDS", 10**12)
    ready(client)
    with django_assert_num_queries(0):
        client.get("/readyz")


def test_a_hung_redis_has_no_workers(settings):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.REDIS_URL = f"redis://127.0.0.1:{silent.getsockname()[1]}/0"
        assert presence.served_queues() == set()

"""A real server's turns at the database outlast clients that stall or hang up."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import urlsplit

from affectbench.server.web import REQUESTS_AT_ONCE
from tests.installation import environment, serving

FURNISH = """
import io, json
from affectbench.startup import open_installation
open_installation()
from django.conf import settings
from django.test import Client
from django.urls import reverse
from annotation.services.studies import study_create
from foundation.accounts.services import user_first
from foundation.storage import store
study = study_create(user_first(), name="Simulated")
clip = study.clips.create(name="a", video=store(study.scope, io.BytesIO(bytes(20 << 20))))
client = Client()
client.force_login(user_first())
cookie = f"{settings.SESSION_COOKIE_NAME}={client.cookies[settings.SESSION_COOKIE_NAME].value}"
print(json.dumps([cookie, reverse("clip-video", args=[study.pk, clip.pk]), reverse("clips-csv", args=[study.pk])]))
"""


def test_stalled_and_abandoned_downloads_hold_up_nobody(tmp_path, capfd):
    furnished = subprocess.check_output([sys.executable, "-c", FURNISH], env=environment(tmp_path))
    cookie, video, table = json.loads(furnished)
    with ExitStack() as connections, serving(tmp_path, "--workers", 1) as server:

        def ask(path):
            connection = HTTPConnection("127.0.0.1", urlsplit(server.url).port, timeout=60)
            connections.callback(connection.close)
            connection.connect()
            connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)
            connection.request("GET", path, headers={"Cookie": cookie})
            return connection

        stalled = [ask(video).getresponse() for _ in range(3 * REQUESTS_AT_ONCE)]
        for _ in range(3 * REQUESTS_AT_ONCE):
            ask(table).close()
        tables = [ask(table).getresponse() for _ in range(2 * REQUESTS_AT_ONCE)]

        assert all(reply.getheader("Content-Length") is None and reply.read().endswith(b"\n") for reply in tables)
        assert len(stalled[0].read()) == 20 << 20
    assert "panicked" not in capfd.readouterr().err  # it stopped with downloads under way

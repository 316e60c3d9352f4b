"""A real server's turns at the database outlast clients that stall or hang up."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import urlsplit

from affectbench.server.web import REQUESTS_AT_ONCE
from foundation.limits import MB
from tests.installation import environment, serving

FURNISH = """
import io, json
from affectbench.startup import open_installation
open_installation()
from django.conf import settings
from django.test import Client
from django.urls import reverse
from annotation.services.studies import study_create
from foundation.accounts.services import api_token_create, user_first
from foundation.storage import store
study = study_create(user_first(), name="Simulated")
clip = study.clips.create(name="a", video=store(study.scope, io.BytesIO(bytes(20 << 20))))
study.coders.create(name="wordy", attributes={"note": "simulated " * (2 << 20)})
client = Client()
client.force_login(user_first())
cookie = f"{settings.SESSION_COOKIE_NAME}={client.cookies[settings.SESSION_COOKIE_NAME].value}"
token = api_token_create(user_first(), name="tests")[1]
print(json.dumps([cookie, token, reverse("clip-video", args=[study.pk, clip.pk]), f"/api/studies/{study.pk}/"]))
"""


def test_stalled_and_abandoned_transfers_hold_up_nobody(tmp_path, capfd):
    furnished = subprocess.check_output([sys.executable, "-c", FURNISH], env=environment(tmp_path))
    cookie, token, video, study = json.loads(furnished)
    signed_in = {"Cookie": cookie, "Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    upload = json.dumps({"name": "Sent slowly"}).encode().rjust(3 * MB)
    too_many = range(REQUESTS_AT_ONCE + 1)
    with ExitStack() as connections, serving(tmp_path, "--workers", 1) as server:

        def ask(path, headers=signed_in, body=b"", size=0):
            connection = HTTPConnection("127.0.0.1", urlsplit(server.url).port, timeout=60)
            connections.callback(connection.close)
            connection.connect()
            connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)
            connection.request("POST" if size else "GET", path, body, headers | {"Content-Length": str(size)})
            return connection

        strangers = [ask("/sign-in/", form, b"username=", 100) for _ in too_many]
        uploads = [ask("/api/studies/", signed_in, upload[: 2 * MB], len(upload)) for _ in too_many]
        videos = [ask(video).getresponse() for _ in too_many]
        tables = [ask(f"{study}coders.csv").getresponse() for _ in too_many]
        for _ in too_many:
            ask(f"{study}clips.csv").close()
            ask("/api/studies/", signed_in, upload[: 2 * MB], len(upload)).close()

        assert ask(study).getresponse().status == 200
        strangers[0].send(b"x" * 91)
        assert strangers[0].getresponse().status == 403  # it has no CSRF token
        cut_off = ask("/api/studies/", signed_in, b'{"name": "Cut off"}', 100)
        cut_off.sock.shutdown(socket.SHUT_WR)
        cut_off.sock.recv(1)
        uploads[0].send(upload[2 * MB :])
        assert json.load(uploads[0].getresponse())["name"] == "Sent slowly"
        assert b"Cut off" not in ask("/api/studies/").getresponse().read()
        assert tables[0].read().count(b"simulated") == 2 << 20
        assert len(videos[0].read()) == 20 << 20
        for charset, status in {"=hex": 415, "=idna": 415, "*=none''%41": 415, "=ISO-8859-1": 200}.items():
            assert (
                ask("/sign-in/?a=b", {"Content-Type": f"text/plain; charset{charset}"}).getresponse().status == status
            )
    assert "panicked" not in capfd.readouterr().err  # it stopped with transfers under way

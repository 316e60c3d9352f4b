"""docker-compose.yml and deploy/Caddyfile. No container runs: their commands do, as plain processes on loopback."""

import os
import re
import secrets
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import yaml

from affectbench.cli.worker import QUEUES as OFFERED_QUEUES
from annotation.video import encode_frames
from benchmarks import servers
from benchmarks.processes import Server, free_port, wait_until
from foundation.jobs import QUEUES
from tests.conftest import unavailable
from tests.installation import command, environment

ROOT = Path(__file__).resolve().parents[2]
SECRETS = {name: secrets.token_hex(32) for name in ("AFFECTBENCH_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")}
REQUIRED = {"AFFECTBENCH_URL": "https://localhost", **SECRETS}


def program(name):
    return shutil.which(name) or unavailable(f"{name} is not installed")


def compose_config(folder, variables):
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    arguments, env = [program("docker-compose"), "config"], {"PATH": os.environ["PATH"], "HOME": str(folder)}
    return subprocess.run(arguments, cwd=folder, env=env, capture_output=True, text=True)


def words(line):
    """Older versions of Compose print a command as it was written, and newer ones as a list."""
    return shlex.split(line) if isinstance(line, str) else line


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    done = compose_config(tmp_path_factory.mktemp("compose"), REQUIRED)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


def test_only_the_proxy_is_published_and_every_queue_has_a_worker(services):
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert all(service["healthcheck"]["test"] for service in services.values())
    served = [words(service["command"])[-1] for name, service in services.items() if name.endswith("-worker")]
    assert sorted(served) == sorted(QUEUES) == sorted(OFFERED_QUEUES)


def test_one_service_fills_the_new_volumes_before_the_others_mount_them(services):
    sharing = [name for name, service in services.items() if name != "web" and "files" in str(service.get("volumes"))]
    assert len(sharing) == len(QUEUES) + 1
    assert all("web" in services[name]["depends_on"] for name in sharing)


@pytest.mark.parametrize("name", SECRETS)
def test_no_secret_has_a_default(tmp_path, name):
    done = compose_config(tmp_path, REQUIRED | {name: ""})
    assert done.returncode
    assert name in done.stderr


def caddy(folder, port, web_port):
    """For localhost only, with a certificate of its own making that it installs nowhere."""
    env = {
        **dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder / "proxy")),
        "AFFECTBENCH_URL": f"https://localhost:{port}",
        "AFFECTBENCH_WEB_PORT": str(web_port),
        "AFFECTBENCH_FILES": str(folder / "files"),
        "CADDY_OPTIONS": "default_bind 127.0.0.1\nauto_https disable_redirects",
        "CADDY_TLS": "tls internal",
    }
    authority = folder / "proxy/caddy/pki/authorities/local/root.crt"

    def shakes_hands():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as plain:
            ssl.create_default_context(cafile=authority).wrap_socket(plain, server_hostname="localhost").close()
            return True
        return False

    run = [program("caddy"), "run", "--config", str(ROOT / "deploy/Caddyfile")]
    return Server("Caddy", run, shakes_hands, options={"env": env}), authority


@pytest.fixture
def site(services, tmp_path):
    port, web_port = free_port(), free_port()
    with ExitStack() as stack:
        database, broker = stack.enter_context(servers.postgres("fsync=off")), stack.enter_context(servers.redis())
        env = environment(tmp_path) | services["web"]["environment"] | servers.scaled_variables(database, broker)
        env |= {"AFFECTBENCH_URL": f"https://localhost:{port}"}
        log = stack.enter_context((tmp_path / "log").open("ab"))

        def start(service, *options, ready=lambda: True):
            arguments = [word.replace("0.0.0.0", "127.0.0.1") for word in words(services[service]["command"])[1:]]
            output = {"env": env, "cwd": tmp_path, "stdout": log, "stderr": log}
            server = stack.enter_context(Server(service, command(*arguments, *options), ready, options=output))
            stack.callback(server.kill)  # quicker than a stop
            return server

        # All at once on an empty database, so that each of them wants to migrate it.
        for queue in QUEUES:
            start(f"{queue}-worker", "--concurrency", 1)
        web = start("web", "--port", web_port, "--workers", 1, ready=lambda: servers.is_healthy(web_port))
        proxy, authority = caddy(tmp_path, port, web_port)
        proxy.options["stderr"] = log
        stack.enter_context(proxy)

        def visitor():
            options = {"verify": ssl.create_default_context(cafile=authority), "timeout": 60, "trust_env": False}
            return stack.enter_context(httpx.Client(base_url=env["AFFECTBENCH_URL"], **options))

        yield SimpleNamespace(env=env, web=web, broker=broker, visitor=visitor, direct=f"http://127.0.0.1:{web_port}")


def test_the_proxy_sends_a_video_only_after_django_has_authorised_it(site, services, tmp_path):
    researcher, stranger = site.visitor(), site.visitor()
    link = subprocess.check_output(command("link"), env=site.env, text=True).strip()
    assert "Secure" in researcher.get(link).headers["Set-Cookie"]
    researcher.headers.update({"X-CSRFToken": researcher.cookies["csrftoken"], "Origin": site.env["AFFECTBENCH_URL"]})
    wait_until(lambda: stranger.get("/readyz").status_code == 200, "the workers")
    health_check = services["video-worker"]["healthcheck"]["test"]
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = (health_check if isinstance(health_check, str) else health_check[-1]).replace("$$", "$")
    subprocess.run(["sh", "-c", script], env=site.env | path, cwd=tmp_path, check=True)

    researcher.post("/api/studies/", json={"name": "Pilot"}).raise_for_status()
    (tmp_path / "made").mkdir()
    encode_frames([bytes(64 * 64 * 3)] * 10, tmp_path / "made", size=(64, 64), frame_rate=25, duration_s=0.4)
    made = next((tmp_path / "made").glob("*.mp4")).read_bytes()
    researcher.post("/api/studies/1/clips/upload/", files={"files": ("a.mp4", made)}).raise_for_status()
    address = "/api/studies/1/clips/1/video.mp4"
    wait_until(lambda: researcher.get(address).status_code == 200, "the video")

    cookie = "; ".join(f"{name}={value}" for name, value in researcher.cookies.items())
    behind = httpx.get(site.direct + address, headers={"Cookie": cookie, "X-Forwarded-Proto": "https"}, trust_env=False)
    name = behind.headers["X-Accel-Redirect"]
    content = (tmp_path / f"files{name}").read_bytes()
    assert behind.content == b""

    whole, part = researcher.get(address), researcher.get(address, headers={"Range": "bytes=4-11"})
    assert (whole.content, part.content, part.status_code) == (content, content[4:12], 206)
    assert researcher.head(address).headers["Content-Length"] == str(len(content))
    for header in ("Content-Type", "Cache-Control", "X-Robots-Tag", "X-Content-Type-Options", "Referrer-Policy"):
        assert whole.headers[header] == part.headers[header] == behind.headers[header]
    assert not {"x-accel-redirect", "etag", "last-modified"} & set(whole.headers)
    assert stranger.get(address).status_code in (401, 403)
    for client in (researcher, stranger):
        assert client.get(name).status_code == client.get(f"/files{name}").status_code == 404
        assert client.get("/healthz", headers={"X-Accel-Redirect": name}).text == "ok\n"

    site.broker.kill()
    again = subprocess.check_output(command("link"), env=site.env, text=True).strip()
    stranger.get(again)
    assert stranger.get(address).content == content

    site.web.kill()
    assert stranger.post(again, headers={"Referer": link}).status_code in (502, 503)
    log = (tmp_path / "log").read_text()
    assert "http.log.error" in log
    assert "`affectbench link` prints a link" in log  # in place of the link itself
    assert not re.search(r"already exists|duplicate key", log)
    for secret in (link.split("/")[-2], again.split("/")[-2], researcher.cookies["sessionid"]):
        assert len(secret) > 20
        assert secret not in log

"""A real `affectbench serve`, in its own process and data folder."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from urllib.parse import urlsplit

INHERITED = ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE", "DATABASE_URL", "REDIS_URL", "AFFECTBENCH_S3_URL")


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    sign_in_link: str
    coding_link: str | None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def environment(home):
    return {name: value for name, value in os.environ.items() if name not in INHERITED} | {
        "AFFECTBENCH_HOME": str(home)
    }


def command(*arguments):
    return [sys.executable, "-P", "-m", "affectbench", *map(str, arguments)]


@contextmanager
def serving(home, *options, **variables):
    arguments = command("serve", "--port", free_port(), *options)
    env = environment(home) | variables
    with subprocess.Popen(arguments, env=env, cwd=home, stdout=subprocess.PIPE, text=True) as process:
        try:
            banner = "".join(takewhile(lambda line: "Ctrl+C" not in line, process.stdout))
            sign_in, *coding = re.findall(r"http://\S+", banner)
            yield Server(process, f"http://{urlsplit(sign_in).netloc}", sign_in, coding[0] if coding else None)
        finally:
            process.terminate()
            process.wait(20)

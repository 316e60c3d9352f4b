"""A real `affectbench serve`, in its own process and data folder."""

import os
import re
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from urllib.parse import urlsplit

from benchmarks.processes import free_port
from benchmarks.servers import AFFECTBENCH

INHERITED = ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE", "DATABASE_URL", "REDIS_URL", "AFFECTBENCH_S3_URL")


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    sign_in_link: str
    coding_link: str | None


def environment(home):
    return {name: value for name, value in os.environ.items() if name not in INHERITED} | {
        "AFFECTBENCH_HOME": str(home)
    }


def command(*arguments):
    return [*AFFECTBENCH, *map(str, arguments)]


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

"""Each feature, done once through each interface that has it.

Pages and the API are asked in this process, with no network. Where both start the same job, it runs once and counts
for both. Commands run as a user starts them, so their times include starting Python.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction
from django.test import Client

from affectbench import python_api
from annotation.exports import EXPORTS
from annotation.models import Study
from annotation.services.studies import study_create
from benchmarks.features.inputs import Files
from benchmarks.servers import AFFECTBENCH
from evaluation.services.uploads import upload_confirm
from evaluation.vendors import SIX_EMOTIONS, score_outputs
from foundation.accounts.services import api_token_create
from foundation.jobs import run_pending
from foundation.models import Job, User

TABLES = ("clips", "judgements", "coders", "outputs")
Step = Callable[[], object]
Seconds = dict[str, float]  # by interface
Timings = Iterator[tuple[str, Seconds]]


def client_of(user: User) -> Client:
    client = Client(headers={"Authorization": f"Bearer {api_token_create(user, name='benchmark')[1]}"})
    client.defaults["SERVER_NAME"] = "localhost"
    client.force_login(user)
    return client


def read_whole(response: Any) -> Any:
    for _ in response.streaming_content if response.streaming else ():
        pass
    return response


def timed(step: Step) -> float:
    began = time.perf_counter()
    step()
    return time.perf_counter() - began


class Web:
    """A new study, through its pages and the API."""

    def __init__(self, user: User, files: Files) -> None:
        self.study = study_create(user, name="Benchmark", simulated=files.simulated)
        self.client, self.files = client_of(user), files
        self.bases = {"page": f"/studies/{self.study.pk}/", "API": f"/api/studies/{self.study.pk}/"}

    def imports(self) -> Timings:
        for table in TABLES[:3]:
            send = {way: partial(self._send, base + f"{table}/upload/", table) for way, base in self.bases.items()}
            yield f"Import {table}", self._with_job(send)
        confirmed = partial(self._send, self.bases["API"] + "outputs/", "outputs", confirm=True)
        yield "Score outputs", self._with_job({"page": self._send_and_confirm, "API": confirmed})

    def report(self) -> Timings:
        read = {"page": self._both("leaderboard/")["page"], "API": self._both("report/")["API"]}
        yield "Compute the report", self._with_job(read, then=read)

    def exports(self) -> Timings:
        shown = f"?report={self.study.reports.get().pk}"
        paths = {f"Export {table}": f"{table}.csv" for table in EXPORTS}
        paths |= {"Export labels": "labels.csv", "Export a figure": f"figures/leaderboard/accuracy.svg{shown}"}
        for feature, path in paths.items():
            yield feature, {way: timed(step) for way, step in self._both(path).items()}
        document = self._both(f"report.html{shown}")
        # The API's one request would wait for a worker, and here there is none.
        yield "Export the report", self._with_job({"page": document["page"]}, then=document)
        yield "Export the study", self._with_job(self._both("archive/", "post"), then=self._both("archive.zip"))

    def _with_job(self, start: Mapping[str, Step], then: Mapping[str, Step] | None = None) -> Seconds:
        seconds = dict.fromkeys(self.bases, 0.0)
        if "API" in start:
            with transaction.atomic():
                seconds["API"] = timed(start["API"])
                transaction.set_rollback(True)
        seconds["page"] = timed(start["page"])
        job = timed(run_pending)
        if failed := Job.objects.filter(state=Job.State.FAILED, upload__question=None).first():
            raise RuntimeError(failed.outcome)
        return {way: asking + job + (timed(then[way]) if then else 0) for way, asking in seconds.items()}

    def _both(self, path: str, method: str = "get") -> dict[str, Step]:
        return {way: partial(self._ask, method, base + path) for way, base in self.bases.items()}

    def _ask(self, method: str, path: str, data: dict[str, Any] | None = None) -> Any:
        response = read_whole(getattr(self.client, method)(path, data))
        if response.status_code >= 400:
            raise RuntimeError(f"{path} answered {response.status_code}.")
        return response

    def _send(self, path: str, table: str, **fields: Any) -> Any:
        with self.files[table].open("rb") as file:
            return self._ask("post", path, {"files": file, **fields})

    def _send_and_confirm(self) -> None:
        """The page shows what it understood, and waits for a click. A program confirms in advance."""
        review = self._send(self.bases["page"] + "classifiers/uploads/", "outputs", last="").json()["next"]
        run_pending()
        self._ask("get", review)
        upload_confirm(self.study.output_uploads.get())


def commands(files: Files, study: Study) -> Timings:
    def run(*arguments: object) -> Seconds:
        command = [*AFFECTBENCH, *map(str, arguments)]
        return {"command": timed(lambda: subprocess.run(command, check=True, capture_output=True))}

    yield "Score outputs", run("score", files["outputs"])
    yield "Compute the report", run("evaluate", *(f"--{table}={files[table]}" for table in TABLES))
    with tempfile.TemporaryDirectory() as folder:
        yield "Export the study", run("export", study.pk, Path(folder) / "study.zip")


def python_calls(files: Files) -> Timings:
    reports = []
    tables: dict[str, Any] = {table: files[table] for table in TABLES}
    yield "Score outputs", {"Python": timed(lambda: score_outputs([files["outputs"]], SIX_EMOTIONS))}
    yield "Compute the report", {"Python": timed(lambda: reports.append(python_api.evaluate(**tables)))}
    yield "Export the report", {"Python": timed(lambda: python_api.html_report(reports[0]))}

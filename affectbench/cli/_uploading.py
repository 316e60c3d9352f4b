"""The REST calls behind `affectbench upload`."""

import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import click
import httpx

from affectbench.cli._terminal import printable
from foundation.errors import InputError
from foundation.words import counted

BATCH_FILES = 200  # each is open while it is sent, and macOS allows 256
BATCH_BYTES = 32 * 2**20
TIMEOUT = httpx.Timeout(600, connect=10)
POLL_SECONDS = 0.2
LOOPBACK = ("127.0.0.1", "::1", "localhost")

File = tuple[str, Path]
Upload = dict[str, Any]


def files_under(paths: Sequence[Path]) -> list[File]:
    """Each with the name that a browser would send: a folder's own name comes first, and hidden files stay behind."""
    files: dict[Path, str] = {}
    for path in (Path(os.path.abspath(path)) for path in paths):  # noqa: PTH100 - a link keeps its own name
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts):
                files[file] = file.relative_to(path.parent).as_posix()
    if not files:
        raise InputError("There are no files to send.")
    return [(os.fsencode(name).decode(errors="replace"), file) for file, name in files.items()]


class StudyClient:
    def __init__(self, server: str, study: int, token: str) -> None:
        self.server, self.study = server.rstrip("/"), study
        try:
            address = httpx.URL(f"{self.server}/api/studies/{study}/")
        except httpx.InvalidURL as error:
            raise InputError(f"“{server}” is not a server's address: {error}") from error
        if address.scheme not in ("http", "https"):
            raise InputError("Begin the server's address with http:// or https://.")
        self.http = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {token}", "Accept": "application/json"},
            timeout=TIMEOUT,
            trust_env=address.host not in LOOPBACK,  # a proxy must not see the token of a local server
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.http.close()

    def send(self, files: Sequence[File], choices: Mapping[str, str]) -> Upload:
        self._call("GET", "classifiers/")  # a wrong token or study shows before anything large is sent
        upload: Upload = {}
        with click.progressbar(length=len(files), label="Sending", show_pos=True, file=sys.stderr) as bar:
            for batch in _batches(files):
                fields = {**choices, "paths": [name for name, _ in batch], "last": batch[-1] is files[-1]}
                with ExitStack() as opened:
                    try:
                        parts = [("files", ("file", opened.enter_context(path.open("rb")))) for _, path in batch]
                    except OSError as error:
                        raise InputError(str(error.strerror), file=str(error.filename)) from error
                    begun = {"upload": upload["id"]} if upload else {}
                    upload = self._call("POST", "outputs/", data=fields | begun, files=parts)
                bar.update(len(batch))
        return upload

    def wait(self, upload: Upload, label: str) -> Upload:
        with click.progressbar(length=100, label=label, file=sys.stderr) as bar:
            while upload["state"] == "reading" and upload["job"]["state"] != "failed":
                bar.update(round(100 * upload["job"]["progress"]) - bar.pos)
                time.sleep(POLL_SECONDS)
                upload = self._call("GET", f"outputs/{upload['id']}/")
            bar.update(100 - bar.pos)
        return upload

    def confirm(self, upload: Upload) -> Upload:
        return self._call("POST", f"outputs/{upload['id']}/confirm/")

    def outcome(self, upload: Upload) -> str:
        if upload["state"] == "unchanged":
            return "These files were uploaded before, so nothing changed."
        if upload["state"] == "read":
            return f"Added {counted(len(upload['runs']), 'run')}."
        problem = "\n".join(map(printable, (upload["problem"] or upload["job"]["outcome"]).splitlines()))
        raise InputError(f"{problem}\nThe files are kept. Change how they are read at {self.page(upload)}")

    def page(self, upload: Upload) -> str:
        return f"{self.server}/studies/{self.study}/classifiers/uploads/{upload['id']}/"

    def _call(self, method: str, path: str, **arguments: Any) -> dict[str, Any]:
        try:
            response = self.http.request(method, path, **arguments)
        except httpx.HTTPError as error:
            raise InputError(f"{self.server} did not answer ({error}). Start the server, or give --server.") from error
        if "json" not in response.headers.get("Content-Type", ""):
            raise InputError(f"{self.server} answered {response.status_code}, and not as Affectbench's API does.")
        answer = response.json()
        if response.status_code == httpx.codes.NOT_FOUND and path == "classifiers/":
            raise InputError(f"There is no study {self.study} of which this token's owner is a member.")
        if not response.is_success:
            raise InputError(printable(str(answer.get("detail", answer))))
        return answer


def understood(summaries: Sequence[Mapping[str, Any]]) -> str:
    return "\n".join(printable(line) for summary in summaries for line in _lines(summary))


def _lines(summary: Mapping[str, Any]) -> Iterator[str]:
    yield summary["name"] + ("" if summary["new"] else " (unchanged)")
    yield f"  Format:  {', '.join(summary['formats'])}, in {counted(summary['files'], 'file')}"
    yield f"  Scale:   {', '.join(summary['scales']) or 'none, labels only'}"
    yield "  Labels:  " + ", ".join(f"{name} = {label or 'not scored'}" for name, label in summary["label_map"].items())
    yield "  Clips:   " + ", ".join(f"{summary[f'clips_{how}']:,} {how}" for how in ("matched", "unmatched", "missing"))
    if frames := summary["frames"]:
        faceless = frames - summary["frames_with_face"]
        yield f"  Frames:  {frames:,}; {faceless:,} without a face, {summary['several_faces']:,} with several"
    yield "  Answers: " + ", ".join(f"{answer['clip']} = {answer['label']}" for answer in summary["first_answers"])
    for warning in summary["warnings"]:
        yield f"  Warning: {warning.removeprefix(summary['name'] + ': ')}"


def _batches(files: Sequence[File]) -> Iterator[list[File]]:
    batch: list[File] = []
    total = 0
    for file in files:
        size = file[1].stat().st_size
        if batch and (len(batch) == BATCH_FILES or total + size > BATCH_BYTES):
            yield batch
            batch, total = [], 0
        batch.append(file)
        total += size
    yield batch

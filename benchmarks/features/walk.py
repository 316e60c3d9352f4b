"""Every researcher page and everything that the API reads, taken from the URL list."""

import re
import time
from collections.abc import Iterator
from statistics import median
from typing import Any, NamedTuple

from django.db import connection
from django.test import Client

from benchmarks.features.furnishing import Values
from benchmarks.features.interfaces import read_whole
from benchmarks.routes import PARAMETER, address, routes
from foundation.jobs import run_pending
from foundation.jobs.queue import due_jobs

STUDY = "studies/<int:study_id>/"
OUTSIDE_A_STUDY = ("", "studies/new/", "imports/", "account/", "api/studies/", "api/imports/", "api/tokens/")
# Files grow with the data, and are timed as exports. The rest take only POST, or need what no study here has.
LEFT_OUT = re.compile(r"\.[\w<>:]+$|frame-times|<slug:action>|chunks/|frames/")
LATE = "page=1000000"  # a page answers with its last
QUERIES = {
    "clips/": ("q=1", "q=fear", "q=nothing-has-this", LATE),
    "coders/": ("sort=agreement", "sort=-answered", "show=flagged", "name=1", "round_id={imported_round}", "page=2"),
    "jobs/": (LATE,),
    "settings/log/": (LATE,),
    "recordings/": (LATE,),
    "rounds/<int:round_id>/invitations/": (LATE,),
    "rounds/column-values/": ("column=condition", "column=subject", "column=clip"),
    "rounds/clip-names/": ("q=1", "q=nothing-has-this"),
    "leaderboard/": ("condition=posed",),
    "labels/": ("show=ties", "show=differing", "condition=posed", LATE),
    "clip-lists/": ("list=missed", LATE),
    "words/": ("show=mapped", LATE),
    "classifiers/uploads/<int:upload_id>/": ("change",),
    "classifiers/runs/<int:run_id>/compare/<int:other_id>/": (LATE,),
}
API_QUERIES = {"coders/": QUERIES["coders/"][:-1], "labels/": QUERIES["labels/"][:-1], "clip-lists/": ("list=missed",)}


class Reply(NamedTuple):
    status: int
    queries: int
    ms: float


class Visit(NamedTuple):
    queries: int
    first_ms: float
    median_ms: float


def addresses(values: Values) -> Iterator[tuple[str, str]]:
    """Each with a name that is the same in every study."""
    for route in routes():
        if route in OUTSIDE_A_STUDY or (STUDY in route and not LEFT_OUT.search(route)):
            own = {name: value for part, some in values.items() if part in route for name, value in some.items()}
            name, path = PARAMETER.sub("*", route.replace(STUDY, "…/")) or "/", address(route, own)
            yield name, path
            for query in (API_QUERIES if route.startswith("api/") else QUERIES).get(route.partition(STUDY)[2], ()):
                yield f"{name}?{query}", f"{path}?{query.format(**own)}"
            if route.endswith("rounds/<int:round_id>/"):
                yield f"{name} (imported)", address(route, own | {"round_id": own["imported_round"]})


def walk(client: Client, values: Values, repeats: int) -> dict[str, Visit]:
    """Jobs that the first request starts are done before the others."""
    visits = {}
    for name, path in addresses(values):
        first = _request(client, path)
        if first.status == 405:
            continue
        waited = due_jobs().exists()
        run_pending()
        later = [_request(client, path) for _ in range(max(repeats, waited))] or [first]
        if later[-1].status not in (200, 302) and not path.endswith("archive/"):  # there is no archive yet
            raise RuntimeError(f"{path} answered {later[-1].status}.")
        visits[name] = Visit(later[-1].queries, first.ms, median(reply.ms for reply in later))
    return visits


def _request(client: Client, path: str) -> Reply:
    queries = []

    def count(execute: Any, sql: str, *rest: Any) -> Any:
        queries.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(count):
        began = time.perf_counter()
        response = read_whole(client.get(path))
        return Reply(response.status_code, len(queries), 1000 * (time.perf_counter() - began))

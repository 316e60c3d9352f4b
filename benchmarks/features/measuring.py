"""One study, from its files to its last page. Import this inside `servers.installation`."""

from collections import defaultdict
from typing import Any

from django.db import connection

from benchmarks.features.furnishing import furnish
from benchmarks.features.inputs import Files
from benchmarks.features.interfaces import Seconds, Timings, Web, commands, python_calls
from benchmarks.features.walk import walk
from foundation.models import User


def measure(files: Files, *, repeats: int, everything: bool) -> dict[str, Any]:
    features: dict[str, Seconds] = defaultdict(dict)

    def note(timings: Timings) -> None:
        for feature, seconds in timings:
            features[feature] |= seconds

    user = User.objects.create_user(f"researcher-{User.objects.count()}")
    web = Web(user, files)
    note(web.imports())
    values = furnish(web.study, user, files)
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would have
    note(web.report())
    visits = walk(web.client, values, repeats)
    if everything:
        for timings in (web.exports(), commands(files, web.study), python_calls(files)):
            note(timings)
    return {"seconds": features, "visits": {name: visit._asdict() for name, visit in visits.items()}}

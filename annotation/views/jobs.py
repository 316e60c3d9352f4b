"""A study's jobs page."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotation.access import study_view
from annotation.models import Study
from annotation.services.uploads import waiting_tables
from foundation.jobs import DEFAULT, QUEUES, REPORTS, VIDEO
from foundation.jobs.presence import served_queues
from foundation.models import Job

PAGE_SIZE = 50
STATES = {Job.State.RUNNING: "Running", Job.State.FAILED: "Failed", Job.State.QUEUED: "Waiting", Job.State.DONE: "Done"}
WORK_OF = {DEFAULT: "imports", REPORTS: "reports", VIDEO: "videos"}


@dataclass(frozen=True)
class ByState:
    """Jobs in the order of `STATES`, for `Paginator`. No index has that order, but one has each state's."""

    jobs: QuerySet[Job]
    counts: dict[str, int]

    def __len__(self) -> int:
        return sum(self.counts.values())

    def __getitem__(self, rows: slice) -> list[Job]:
        found: list[Job] = []
        before = 0
        for state in STATES:
            count = self.counts.get(state, 0)
            jobs = self.jobs.filter(state=state).order_by("id" if state in Job.UNFINISHED else "-id")
            found += jobs[max(rows.start - before, 0) : max(min(rows.stop - before, count), 0)]
            before += count
        return found


@study_view()
@require_safe
def job_list(request: HttpRequest, study: Study) -> HttpResponse:
    jobs = Job.objects.filter(scope=study.scope, dismissed__in=[False])  # SQLite finds no NOT in an index
    counts = dict(jobs.values_list("state").annotate(Count("id")))
    listed: Any = ByState(jobs.defer("arguments"), counts)
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    served = served_queues()
    context = {
        "study": study,
        "page": page,
        "counts": {title: counts.get(state, 0) for state, title in STATES.items()},
        "unserved": [WORK_OF[queue] for queue in QUEUES if queue not in served],
        "served": served,
        "mappable": set(waiting_tables(study).values_list("job", flat=True)),
    }
    return render(request, "studies/jobs.html", context)

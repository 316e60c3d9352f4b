"""A study's jobs page."""

from django.core.paginator import Paginator
from django.db.models import Case, Count, F, When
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


@study_view()
@require_safe
def job_list(request: HttpRequest, study: Study) -> HttpResponse:
    jobs = Job.objects.filter(scope=study.scope, dismissed=False)
    counts = dict(jobs.values_list("state").annotate(Count("id")))
    by_state = Case(*(When(state=state, then=place) for place, state in enumerate(STATES)))
    in_turn = Case(When(state__in=Job.UNFINISHED, then=F("id")), default=-F("id"))  # of ended jobs, the newest first
    page = Paginator(jobs.defer("arguments").order_by(by_state, in_turn), PAGE_SIZE).get_page(request.GET.get("page"))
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

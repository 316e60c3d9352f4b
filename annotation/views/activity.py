"""What a study's jobs are doing, for the pages that start them."""

from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import Count, Min, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from annotation.access import study_view
from annotation.models import Study
from annotation.services.uploads import jobs_dismiss, waiting_tables
from annotation.views.mapper import awaited_mapper
from foundation.jobs import VIDEO, job_retry
from foundation.jobs.presence import PRESENT_SECONDS, served_queues
from foundation.models import Job

JOBS_SHOWN = 20
OUTCOMES_SHOWN_FOR = timedelta(minutes=1)


class SinceForm(forms.Form):
    since = forms.DateTimeField()


@study_view()
def activity(request: HttpRequest, study: Study) -> HttpResponse:
    # Drawn first, so that a job which ends in between is not missed by the last poll.
    response = _activity(request, study)
    return HttpResponseClientRedirect(address) if (address := awaited_mapper(request, study)) else response


@require_POST
@study_view()
def job_action(request: HttpRequest, study: Study, job_id: int | None = None) -> HttpResponse:
    jobs = Job.objects.filter(scope=study.scope)
    if "retry" in request.POST:
        job_retry(get_object_or_404(jobs, pk=job_id))
    else:
        jobs_dismiss(jobs.filter(pk=job_id) if job_id else jobs.filter(state=Job.State.FAILED))
    return _activity(request, study) if "HX-Request" in request.headers else redirect("jobs", study.pk)


def _activity(request: HttpRequest, study: Study) -> HttpResponse:
    jobs = Job.objects.filter(scope=study.scope).order_by("id")
    running = list(jobs.filter(state__in=Job.UNFINISHED).exclude(queue=VIDEO)[:JOBS_SHOWN])
    videos = _video_progress(jobs.filter(queue=VIDEO))
    failed = jobs.filter(state=Job.State.FAILED, dismissed=False)
    recent = jobs.filter(state=Job.State.DONE, finished_at__gt=timezone.now() - OUTCOMES_SHOWN_FOR)
    imports = jobs.filter(state=Job.State.DONE, task__startswith="annotation.").exclude(outcome="")
    warned = Q(outcome__contains="\n")  # an import's first line says what was done, and any others what was not
    context = {
        "study": study,
        "running": running,
        "stranded": bool(running or videos) and _stranded(jobs),
        "videos": videos,
        "failed": failed[:JOBS_SHOWN],
        "mappable": set(waiting_tables(study).values_list("job", flat=True)),
        "failed_count": failed.count(),
        "warned": imports.filter(warned, dismissed=False).reverse()[:JOBS_SHOWN],
        "done": (imports & recent).exclude(warned).reverse()[:3],
    }
    response = render(request, "studies/activity.html", context)
    page = SinceForm(request.GET)
    if (
        page.is_valid()
        and not running
        and not videos
        and recent.filter(finished_at__gt=page.cleaned_data["since"]).exists()
    ):
        trigger_client_event(response, "jobs-ended")
    return response


def _stranded(jobs: QuerySet[Job]) -> bool:
    """Whether a job has been due for a while on a queue that no worker serves."""
    overdue = jobs.filter(state__in=Job.UNFINISHED, due_at__lt=timezone.now() - timedelta(seconds=PRESENT_SECONDS))
    queues = set(overdue.order_by().values_list("queue", flat=True).distinct())
    return bool(queues and queues - served_queues())


def _video_progress(jobs: QuerySet[Job]) -> dict[str, Any] | None:
    """One bar for all videos, from the first that still waits."""
    waiting = jobs.filter(state__in=Job.UNFINISHED).aggregate(
        count=Count("id"), begun=Sum("progress"), since=Min("created_at")
    )
    if not waiting["count"]:
        return None
    ended = jobs.filter(finished_at__gte=waiting["since"]).count()
    current = jobs.filter(state=Job.State.RUNNING).values_list("title", flat=True).first()
    return {"ended": ended, "total": ended + waiting["count"], "progress": ended + waiting["begun"], "current": current}

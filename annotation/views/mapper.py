from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.access import study_view
from annotation.mapper.table_form import TableMapperForm
from annotation.models import Role, Study, Upload
from annotation.services.uploads import jobs_dismiss, upload_resume, waiting_tables
from foundation.accounts.acting import acting_user
from foundation.models import Job

AWAITED = "awaited_table"


@study_view(read=Role.EDITOR)
def table_mapper(request: HttpRequest, study: Study, job_id: int) -> HttpResponse:
    upload = get_object_or_404(waiting_tables(study).select_related("job", "study"), job=job_id)
    page = "clips" if upload.kind == Upload.Kind.CLIPS else "judgements"
    job = Job.objects.filter(pk=job_id)
    if "discard" in request.POST:
        jobs_dismiss(job)
        return redirect(page, study.pk)
    form = TableMapperForm(request.POST or None, upload)
    if "confirm" in request.POST and form.is_valid():
        upload_resume(upload, by=acting_user(request), **form.choices())
        return redirect(_await(request, study, page, list(job)))
    return render(request, "mapper/table.html", {"study": study, "form": form, "file": upload.name, "upload": upload})


def uploaded(request: HttpRequest, study: Study, page: str, jobs: list[Job]) -> HttpResponse:
    """The upload script's answer: on to `page`, which opens the mapper should a lone table need it."""
    return JsonResponse({"next": _await(request, study, page, jobs)})


def awaited_mapper(request: HttpRequest, study: Study) -> str | None:
    """Its address, once, and only while the researcher is still on the page where they wait for the table."""
    job_id, page = request.session.get(AWAITED, (None, None))
    if not job_id or request.htmx.current_url_abs_path != page:  # type: ignore[attr-defined]
        return None
    if Job.objects.filter(pk=job_id, state__in=Job.UNFINISHED).exists():
        return None
    del request.session[AWAITED]
    is_waiting = waiting_tables(study).filter(job=job_id).exists()
    return reverse("table-mapper", args=[study.pk, job_id]) if is_waiting else None


def _await(request: HttpRequest, study: Study, page: str, jobs: list[Job]) -> str:
    address = reverse(page, args=[study.pk])
    if len(jobs) == 1:
        request.session[AWAITED] = (jobs[0].pk, address)
    return address

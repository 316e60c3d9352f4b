from django.contrib import messages
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.access import study_view
from annotation.exports import export_download
from annotation.models import Round, Study, Upload
from annotation.services.judgements import import_delete
from annotation.services.uploads import upload_create
from annotation.views.mapper import uploaded
from foundation.accounts.acting import acting_user
from foundation.uploads import named_files, refuses_as_json


@study_view()
def judgement_overview(request: HttpRequest, study: Study) -> HttpResponse:
    context = {
        "study": study,
        "total": study.coders.aggregate(total=Sum("answered", default=0))["total"],
        "imports": study.rounds.filter(state=Round.State.IMPORTED).order_by("id"),
        "coders": study.coders.count(),
    }
    return render(request, "judgements/overview.html", context)


@require_POST
@study_view()
@refuses_as_json
def table_upload(request: HttpRequest, study: Study, kind: Upload.Kind) -> HttpResponse:
    by, ask = acting_user(request), "ask" in request.POST
    jobs = [upload_create(study, kind, name, content, by=by, ask=ask) for name, content in named_files(request)]
    return uploaded(request, study, "judgements", jobs)


@require_POST
@study_view()
def import_remove(request: HttpRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id, state=Round.State.IMPORTED)
    import_delete(round_, by=acting_user(request))
    messages.success(request, f"The judgements of “{round_.name}” are removed.")
    return redirect("judgements", study.pk)


@require_safe
@study_view()
def export(request: HttpRequest, study: Study, table: str) -> HttpResponseBase:
    return export_download(study, table)

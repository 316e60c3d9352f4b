from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from affectbench.transfer.erasure import archive_remove
from affectbench.transfer.exporting import archive_download, archive_of, archive_request
from affectbench.transfer.importing import import_remove, import_upload, imports_of
from annotation.access import study_view
from annotation.models import Role, Study
from foundation.accounts.acting import acting_user
from foundation.uploads import named_files, refuses_as_json

IMPORTS_SHOWN = 20


@study_view(read=Role.OWNER, write=Role.OWNER)
def archive_page(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method != "POST":
        return render(request, "transfer/archive.html", {"study": study, "archive": archive_of(study)})
    if "remove" in request.POST:
        archive_remove(study.pk)
    else:
        archive_request(study, by=acting_user(request))
    return redirect("study-archive", study.pk)


@require_GET
@study_view(read=Role.OWNER)
def archive_file(request: HttpRequest, study: Study) -> HttpResponseBase:
    return archive_download(request, study)


@refuses_as_json
def import_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        import_upload(acting_user(request), named_files(request))
        return JsonResponse({"next": reverse("study-import")})
    imports = list(imports_of(acting_user(request)).order_by("-id")[:IMPORTS_SHOWN])
    working = any(incoming.state == "working" for incoming in imports)
    return render(request, "transfer/import.html", {"imports": imports, "working": working})


@require_POST
def import_dismiss(request: HttpRequest, import_id: int) -> HttpResponse:
    import_remove(get_object_or_404(imports_of(acting_user(request)), pk=import_id))
    return redirect("study-import")

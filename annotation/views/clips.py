from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.access import study_view
from annotation.clip_search import clips_found
from annotation.models import Clip, Judgement, Study
from annotation.selectors import CLIP_COLUMNS
from annotation.services.clips import clip_delete, clip_update
from annotation.services.uploads import clip_files_upload
from annotation.views.forms import ClipForm
from annotation.views.mapper import uploaded
from foundation.accounts.acting import acting_user
from foundation.forms import refusals_on
from foundation.storage import file_response
from foundation.uploads import named_files, refuses_as_json

PAGE_SIZE = 50
MEDIA_TYPES = {"video": "video/mp4", "poster": "image/jpeg"}


@study_view()
def clip_list(request: HttpRequest, study: Study) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    ids: Any = study.clips.order_by("name").values_list("id", flat=True)
    if query or "page" in request.GET:  # a database reads all the rows before a late page
        ids = clips_found(study, query)
    page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    clips = Clip.objects.filter(pk__in=list(page)).order_by("name")
    counts = dict(Judgement.objects.usable().filter(clip__in=list(page)).values_list("clip").annotate(Count("id")))
    rows = [(clip, counts.get(clip.pk, 0)) for clip in clips]
    context = {"study": study, "page": page, "rows": rows, "query": query, "posters": any(one.poster for one in clips)}
    return render(request, "clips/list.html", context)


@require_POST
@study_view()
@refuses_as_json
def clip_upload(request: HttpRequest, study: Study) -> HttpResponse:
    jobs = clip_files_upload(study, named_files(request), by=acting_user(request), ask="ask" in request.POST)
    return uploaded(request, study, "clips", jobs)


@study_view()
def clip_detail(request: HttpRequest, study: Study, clip_id: int) -> HttpResponse:
    clip = get_object_or_404(study.clips, pk=clip_id)
    form = ClipForm(request.POST or None, study.all_labels, **{name: getattr(clip, name) for name in CLIP_COLUMNS})
    if form.is_valid():
        with refusals_on(form):
            if "delete" in request.POST:
                clip_delete(clip, by=acting_user(request))
                messages.success(request, f"“{clip.name}” is deleted.")
                return redirect("clips", study.pk)
            clip_update(clip, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("clip", study.pk, clip.pk)
    judgements = clip.judgements.select_related("coder", "round").order_by("id")
    page = Paginator(judgements, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(judgement, [judgement.ratings.get(scale["name"]) for scale in study.scales]) for judgement in page]
    return render(
        request, "clips/detail.html", {"study": study, "clip": clip, "form": form, "page": page, "rows": rows}
    )


@require_safe
@study_view()
def clip_media(request: HttpRequest, study: Study, clip_id: int, kind: str) -> HttpResponseBase:
    return media_response(request, get_object_or_404(study.clips, pk=clip_id), kind)


def media_response(request: HttpRequest, clip: Clip, kind: str) -> HttpResponseBase:
    return file_response(request, getattr(clip, kind), MEDIA_TYPES[kind])

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from django.views.decorators.http import require_GET

from annotation.access import study_view
from annotation.models import Study
from evaluation.figures.one_clip import clip_figures
from evaluation.publishing.downloads import figure_response
from foundation.downloads import attachment


@require_GET
@study_view()
def clip_figure_file(request: HttpRequest, study: Study, clip_id: int, slug: str, kind: str) -> HttpResponse:
    clip = get_object_or_404(study.clips, pk=clip_id)
    summaries, timelines = clip_figures(study, clip, in_full=slug if kind == "csv" else "")
    figure = next((figure for figure in [*summaries, *timelines] if figure.slug == slug), None)
    if figure is None or kind not in figure.kinds:
        raise Http404("This clip has no such figure, or not in this format.")
    name = slugify(f"{'simulated' if study.simulated else ''} {clip.name[:80]} {figure.title[:80]}", allow_unicode=True)
    return figure_response(study, figure, f"{figure.title} ({clip.name})", kind, attachment(f"{name}.{kind}"))

"""Vega and Vega-Lite for the browser, from the package that also draws exported charts."""

import gzip
from functools import cache
from importlib.metadata import version

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_GET
from django.views.decorators.vary import vary_on_headers

LIBRARY_VERSION = version("vl-convert-python")
YEAR = 365 * 24 * 3600


@require_GET
@cache_control(private=True, max_age=YEAR, immutable=True)
@vary_on_headers("Accept-Encoding")
def chart_library(request: HttpRequest, wanted: str) -> HttpResponse:
    if wanted != LIBRARY_VERSION:
        raise Http404
    kind = "text/javascript; charset=utf-8"
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        return HttpResponse(_compressed(), content_type=kind, headers={"Content-Encoding": "gzip"})
    return HttpResponse(gzip.decompress(_compressed()), content_type=kind)


@cache
def _compressed() -> bytes:
    import vl_convert  # a large native module, which most processes never need

    return gzip.compress(vl_convert.javascript_bundle(None).encode(), compresslevel=6)

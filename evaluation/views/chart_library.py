"""Vega and Vega-Lite for the browser, from the package that also draws exported charts."""

import gzip
import subprocess
import sys
import uuid
from functools import cache
from importlib.metadata import version

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_GET
from django.views.decorators.vary import vary_on_headers

LIBRARY_VERSION = version("vl-convert-python")
BUNDLE = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"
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
    """Made once for each installation, in a process of its own: bundling holds up every thread for seconds."""
    kept = settings.HOME / f"vega-{LIBRARY_VERSION}.js.gz"
    if not kept.exists():
        made = subprocess.run([sys.executable, "-P", "-c", BUNDLE], check=True, capture_output=True, timeout=120)
        draft = kept.with_suffix(f".{uuid.uuid4().hex}")
        draft.write_bytes(gzip.compress(made.stdout))
        draft.replace(kept)
    return kept.read_bytes()

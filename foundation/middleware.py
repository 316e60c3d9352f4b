import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.common import CommonMiddleware
from django.views.defaults import page_not_found

from foundation.logs import log_context

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
SLOW_MS = 1_000

logger = logging.getLogger("affectbench.requests")


def private_by_default(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Pages talk to this server alone, and no cache or search engine keeps them unless a view says so."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cache-Control", "private, no-store")
        response.setdefault("X-Robots-Tag", "noindex")
        return response

    return middleware


def logged(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """One line for each request that is refused, fails or is slow. The rest are for debugging."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with log_context(request=request):
            start = time.perf_counter()
            response = get_response(request)
            fields = {"status": response.status_code, "ms": round((time.perf_counter() - start) * 1000)}
            is_notable = fields["status"] >= 400 or fields["ms"] >= SLOW_MS
            logger.log(logging.INFO if is_notable else logging.DEBUG, "Request", extra={"fields": fields})
        return response

    return middleware


class SlashesForPagesOnly(CommonMiddleware):
    """A script would take the redirect for success, or follow it with a GET in place of its POST."""

    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        return not request.path.startswith("/api/") and super().should_redirect_with_slash(request)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not request.path.startswith("/api/"):
        return page_not_found(request, exception)
    detail = "There is nothing at this address. Most end in a slash, and /api/schema/ lists them all."
    return JsonResponse({"detail": detail}, status=404)

from collections.abc import Iterable
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.http import JsonResponse

from affectbench.startup import refuse_unsafe_setup
from foundation.limits import has_usable_charset

refuse_unsafe_setup()
django_application = get_wsgi_application()


def application(environ: Any, start_response: Any) -> Iterable[bytes]:
    """Django fails on a bad charset while it builds the request, where no middleware can refuse it."""
    if has_usable_charset(environ.get("CONTENT_TYPE", "")):
        return django_application(environ, start_response)
    refusal = JsonResponse({"detail": "The Content-Type names a charset that cannot be read. Send UTF-8."}, status=415)
    start_response(f"{refusal.status_code} {refusal.reason_phrase}", list(refusal.items()))
    return refusal

"""For load balancers and monitors. Anyone may ask, so the replies name no cause, host or path."""

import logging
import threading
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.files.base import ContentFile
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from foundation.jobs import QUEUES
from foundation.jobs.presence import served_queues
from foundation.models import Job
from foundation.storage import discard, store

FRESH_SECONDS = 2
PATIENCE_SECONDS = 3

logger = logging.getLogger(__name__)
_checking = threading.Lock()


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


@login_not_required
@require_safe
def readyz(request: HttpRequest) -> HttpResponse:
    """However often it is asked, a process checks once in FRESH_SECONDS, and a hung check holds one thread."""
    if not _checking.acquire(timeout=PATIENCE_SECONDS):
        return JsonResponse({"ready": False}, status=503)
    try:
        parts = readiness(time.monotonic() // FRESH_SECONDS)
    finally:
        _checking.release()
    return JsonResponse(parts, status=200 if parts["ready"] else 503)


@lru_cache(maxsize=1)
def readiness(period: float) -> dict[str, Any]:
    database = _works("database", Job.objects.exists)
    storage = _works("storage", lambda: discard(store("probes", ContentFile(b"ok"))))
    served = served_queues()
    workers = {queue: queue in served for queue in QUEUES}
    ready = database and storage and all(workers.values())
    return {"ready": ready, "database": database, "storage": storage, "workers": workers}


def _works(part: str, probe: Callable[[], object]) -> bool:
    try:
        probe()
    except Exception as error:
        logger.warning("The %s is not ready: %s", part, error)
        return False
    return True

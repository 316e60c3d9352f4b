from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from foundation.health import healthz, readyz

handler404 = "foundation.middleware.not_found"
handler500 = "foundation.outages.server_error"

urlpatterns = [
    path("", include("annotation.coding.urls")),  # first: routes are tried in order, and most requests are coders'
    path("healthz", healthz, name="healthz"),
    path("readyz", readyz, name="readyz"),
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("", include("foundation.accounts.urls")),
    path("", include("annotation.urls")),
    path("", include("annotation.quality.urls")),
    path("", include("annotation.recordings.urls")),
    path("", include("annotation.rounds.urls")),
    path("", include("annotation.segments.urls")),
    path("", include("annotation.members.urls")),
    path("", include("annotation.self_report.urls")),
    path("", include("annotation.elan.urls")),
    path("", include("affectbench.transfer.urls")),
    path("", include("evaluation.urls")),
    path("", include("evaluation.publishing.urls")),
    path("", include("evaluation.recordings.urls")),
]

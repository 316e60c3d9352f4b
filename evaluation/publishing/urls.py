from django.urls import include, path

from evaluation.publishing import api, views

FIGURE = "figures/<slug:page>/<str:slug>.<slug:kind>"
study_pages = [
    path(FIGURE, views.figure_file, name="figure-file"),
    path("report.html", views.report_file, name="report-file"),
    path("shares/", views.share_list, name="shares"),
    path("shares/<int:share_id>/revoke/", views.share_end, name="share-revoke"),
]
study_endpoints = [
    path("figures/", api.FigureList.as_view()),
    path(FIGURE, api.FigureFile.as_view()),
    path("report.html", api.ReportFile.as_view()),
    path("shares/", api.ShareList.as_view()),
    path("shares/<int:share_id>/", api.ShareDetail.as_view()),
]

urlpatterns = [
    path("shared/<slug:secret>/", views.shared_report, name="shared-report"),
    path("studies/<int:study_id>/", include(study_pages)),
    path("api/studies/<int:study_id>/", include(study_endpoints)),
]

from django.urls import path

from affectbench.transfer import api, views

urlpatterns = [
    path("studies/<int:study_id>/archive/", views.archive_page, name="study-archive"),
    path("studies/<int:study_id>/archive.zip", views.archive_file, name="study-archive-file"),
    path("imports/", views.import_page, name="study-import"),
    path("imports/<int:import_id>/dismiss/", views.import_dismiss, name="study-import-dismiss"),
    path("api/studies/<int:study_id>/archive/", api.Archive.as_view()),
    path("api/studies/<int:study_id>/archive.zip", api.ArchiveFile.as_view()),
    path("api/imports/", api.ImportList.as_view()),
    path("api/imports/<int:import_id>/", api.ImportDetail.as_view()),
]

from django.urls import path

from annotation.elan import views

IMPORT = "studies/<int:study_id>/recordings/<int:recording_id>/layers/import/"

urlpatterns = [
    path(IMPORT, views.segment_import, name="segment-import"),
    path(f"api/{IMPORT}", views.LayerImport.as_view()),
]

from django.urls import path

from evaluation.recordings import api, views

RECORDING = "studies/<int:study_id>/recordings/<int:recording_id>"

urlpatterns = [
    path(f"{RECORDING}/suggestions/", views.suggestions, name="segment-suggestions"),
    path(f"{RECORDING}/segments.eaf", views.eaf_export, name="recording-eaf"),
    path(f"api/{RECORDING}/suggestions/", api.Suggestions.as_view()),
    path(f"api/{RECORDING}/segments.eaf", api.EafExport.as_view()),
]

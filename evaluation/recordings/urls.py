from django.urls import path

from evaluation.recordings import views

RECORDING = "studies/<int:study_id>/recordings/<int:recording_id>"

urlpatterns = [
    path(f"{RECORDING}/suggestions/", views.suggestions, name="segment-suggestions"),
]

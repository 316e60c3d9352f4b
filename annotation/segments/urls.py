from django.urls import include, path

from annotation.models import Layer
from annotation.segments import api, views

OWN, FINAL = {"kind": Layer.Kind.OWN}, {"kind": Layer.Kind.FINAL}

pages = [
    path("own/", views.editor, OWN, name="segment-editor"),
    path("final/", views.editor, FINAL, name="final-editor"),
    path("final/pick/", views.final_choose, name="final-pick"),
    path("comparison/", views.comparison, name="layer-comparison"),
    path("<int:layer_id>/delete/", views.layer_remove, name="layer-delete"),
]
endpoints = [
    path("", api.LayerList.as_view()),
    path("own/", api.EditedLayer.as_view(), OWN, name="api-layer-own"),
    path("final/", api.EditedLayer.as_view(), FINAL, name="api-layer-final"),
    path("final/pick/", api.FinalPick.as_view()),
    path("comparison/", api.Comparison.as_view()),
    path("<int:layer_id>/", api.LayerDetail.as_view()),
]
urlpatterns = [
    path("studies/<int:study_id>/recordings/<int:recording_id>/layers/", include(pages)),
    path("api/studies/<int:study_id>/recordings/<int:recording_id>/layers/", include(endpoints)),
]

from django.urls import path

from annotation.coding import views

urlpatterns = [
    path("api/coding/sync", views.sync, name="coding-sync"),
    path("api/coding/trials/<int:number>/video", views.video, name="coding-video"),
    path("api/coding/rounds/<slug:code>/join", views.join, name="coding-join"),
    path("code/<slug:code>/", views.page, name="coding"),
]

from django.urls import path

from annotation.coding import views

urlpatterns = [
    path("api/coding/sync", views.sync, name="coding-sync"),
    path("api/coding/trials/<int:number>/video", views.video, name="coding-video"),
    path("api/coding/rounds/<slug:code>/join", views.join, name="coding-join"),
    path("api/coding/rounds/<slug:code>/resume", views.resume, name="coding-resume"),
    path("api/coding/step", views.step, name="coding-step"),
    path("api/coding/withdraw", views.withdraw, name="coding-withdraw"),
    path("api/coding/practice/<int:number>/video", views.practice, name="coding-practice"),
    path("api/coding/check/<int:squares>/<int:beeps>", views.check, name="coding-check"),
    path("code/<slug:code>/", views.page, name="coding"),
]

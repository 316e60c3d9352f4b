from django.urls import URLPattern, URLResolver, include, path

from annotation.recordings import api, cutting_api, cutting_views, views

recording_pages: list[URLPattern | URLResolver] = [
    path("", views.recording_detail, name="recording"),
    path("delete/", views.recording_remove, name="recording-delete"),
    path("cut/", cutting_views.cut_start, name="recording-cut"),
    path("screen/delete/", views.screen_remove, name="recording-screen-delete"),
    path("video.mp4", views.recording_media, {"kind": "video"}, name="recording-video"),
    path("screen.mp4", views.recording_media, {"kind": "screen_video"}, name="recording-screen"),
    path("poster.jpg", views.recording_media, {"kind": "poster"}, name="recording-poster"),
    path("frame-times", views.recording_media, {"kind": "frame_times"}, name="recording-frame-times"),
    path("thumbnails/<int:sheet>.jpg", views.thumbnail_sheet, name="recording-thumbnails"),
]
pages: list[URLPattern | URLResolver] = [
    path("", views.recording_list, name="recordings"),
    path("uploads/<int:upload_id>/delete/", views.upload_drop, name="recording-upload-delete"),
    path("<int:recording_id>/", include(recording_pages)),
]
endpoints = [
    path("", api.RecordingList.as_view()),
    path("uploads/", api.UploadList.as_view(), name="recording-uploads"),
    path("uploads/<int:upload_id>/", api.UploadDetail.as_view()),
    path("uploads/<int:upload_id>/chunks/<int:offset>/", api.UploadChunk.as_view()),
    path("<int:recording_id>/", api.RecordingDetail.as_view()),
    path("<int:recording_id>/cut/", cutting_api.Cutting.as_view()),
    path("<int:recording_id>/video.mp4", api.RecordingVideo.as_view()),
    path("<int:recording_id>/screen.mp4", api.RecordingScreen.as_view()),
]
urlpatterns = [
    path("studies/<int:study_id>/clips/<int:clip_id>/split/", cutting_views.split_start, name="clip-split"),
    path("api/studies/<int:study_id>/clips/<int:clip_id>/split/", cutting_api.ClipSplit.as_view()),
    path("studies/<int:study_id>/recordings/", include(pages)),
    path("api/studies/<int:study_id>/recordings/", include(endpoints)),
]

from django.urls import include, path

from evaluation.api import reports as report_api
from evaluation.api import runs as run_api
from evaluation.api import uploads as upload_api
from evaluation.api import words as word_api
from evaluation.api.clip_lists import ClipLists
from evaluation.figures.pages import PAGES
from evaluation.views import classifiers, clips, options_bar, reports, uploads, words
from evaluation.views.chart_library import chart_library

study_pages = [
    path("classifiers/", classifiers.classifier_list, name="classifiers"),
    path("classifiers/uploads/", uploads.upload_batch, name="outputs-upload"),
    path("classifiers/uploads/<int:upload_id>/", uploads.upload_review, name="outputs-review"),
    path("classifiers/runs/<int:run_id>/", classifiers.run_detail, name="run"),
    path("classifiers/runs/<int:run_id>/choose/", classifiers.run_make_count, name="run-choose"),
    path("classifiers/runs/<int:run_id>/compare/<int:other_id>/", classifiers.run_comparison, name="run-comparison"),
    path("classifiers/runs/<int:run_id>/delete/", classifiers.run_remove, name="run-delete"),
    *(path(f"{page.slug}/", reports.result_page, {"page": page}, name=page.slug) for page in PAGES),
    path("clips/<int:clip_id>/figures/<slug:slug>.<slug:kind>", clips.clip_figure_file, name="clip-figure-file"),
    path("filters/", options_bar.filter_choices, name="filters"),
    path("words/", words.review, name="words"),
    path("words/agreement/", words.agreement_part, name="words-agreement"),
    path("words/list/", words.word_list, name="word-list"),
    path("words/upload/", words.upload, name="words-upload"),
    path("words.csv", words.download, name="words-csv"),
    path("labels.csv", reports.labels_csv, name="labels-csv"),
]
study_endpoints = [
    path("classifiers/", run_api.ClassifierList.as_view()),
    path("outputs/", upload_api.UploadList.as_view()),
    path("outputs/<int:upload_id>/", upload_api.UploadDetail.as_view()),
    path("outputs/<int:upload_id>/confirm/", upload_api.UploadConfirm.as_view()),
    path("runs/", run_api.RunList.as_view()),
    path("runs/<int:run_id>/", run_api.RunDetail.as_view()),
    path("runs/<int:run_id>/choose/", run_api.RunChoice.as_view()),
    path("runs/<int:run_id>/compare/<int:other_id>/", run_api.RunComparison.as_view()),
    path("runs/<int:run_id>/scores/", run_api.ScoreList.as_view()),
    path("runs/<int:run_id>/frames/<int:clip_id>/", run_api.ClipFrames.as_view()),
    path("report/", report_api.ReportFigures.as_view()),
    path("report/tables/<slug:name>/", report_api.ReportTable.as_view()),
    path("words/", word_api.Words.as_view()),
    path("words.csv", word_api.WordsCsv.as_view()),
    path("other-answers/", word_api.OtherAnswers.as_view()),
    path("clip-lists/", ClipLists.as_view()),
    path("labels/", report_api.Labels.as_view()),
    path("labels.csv", report_api.LabelsCsv.as_view()),
]

urlpatterns = [
    path("charts/<str:wanted>/vega.js", chart_library, name="chart-library"),
    path("studies/<int:study_id>/", include(study_pages)),
    path("api/studies/<int:study_id>/", include(study_endpoints)),
]

import io
import re

import pandas as pd
import pytest
from django.core.files.storage import default_storage
from PIL import Image
from pypdf import PdfReader

from annotation.services.studies import study_touch
from evaluation.models import Document
from foundation.jobs import run_pending
from tests.small_study import ALL_RIGHT, add_outputs, fill, finished_report


@pytest.fixture
def root(study):
    fill(study)
    return f"/api/studies/{study.pk}"


def test_every_table_downloads_with_numbers_as_numbers(api, study, root):
    add_outputs(study, ALL_RIGHT, "Beta.csv")
    finished_report(study)
    figures = api.get(f"{root}/figures/").json()["figures"]
    assert len({(figure["page"], figure["slug"]) for figure in figures}) == len(figures) > 5
    for figure in figures:
        text = api.get(figure["files"]["csv"]).getvalue().decode("utf-8-sig")
        table = pd.read_csv(io.StringIO(text), dtype=str)
        rounded = table.stack().str.fullmatch(r"−[\d.]+|[\d.]+%|\d+,\d{3}")
        assert not rounded.any(), text
        assert r"\toprule" in api.get(figure["files"]["tex"]).text


def test_a_download_is_of_the_report_and_condition_that_were_shown(web, study, root):
    shown = finished_report(study)
    address = f"/studies/{study.pk}/figures/leaderboard/accuracy.csv?condition=spontaneous&amp;report={shown.pk}"
    assert address in web.get(f"/studies/{study.pk}/leaderboard/?condition=spontaneous").text
    add_outputs(study, ALL_RIGHT)
    finished_report(study)
    file = web.get(address.replace("&amp;", "&"))
    assert pd.read_csv(io.BytesIO(file.content), index_col="Source").loc["Alpha", "Accuracy"] == 0
    assert "pilot-accuracy-spontaneous-as-of-" in file["Content-Disposition"]
    for wrong in ("report=0", "", f"report={shown.pk}&condition=none"):
        assert web.get(f"{address.split('?')[0]}?{wrong}").status_code == 400


def test_charts_come_in_three_formats_and_say_that_they_are_simulated(api, study, root):
    add_outputs(study, ALL_RIGHT, classifier="Лицо <b>")
    study.simulated = True
    study.save()
    finished_report(study)
    svg, png, pdf = (api.get(f"{root}/figures/leaderboard/accuracy.{kind}") for kind in ("svg", "png", "pdf"))
    assert "Лицо &lt;b&gt;" in svg.text
    assert "Simulated data" in svg.text
    picture = Image.open(io.BytesIO(png.content))
    assert picture.width > 1900
    assert picture.convert("RGBA").getpixel((1, 1)) == (255, 255, 255, 255)
    assert "Лицо" in PdfReader(io.BytesIO(pdf.content)).pages[0].extract_text()
    for absent in ("leaderboard/accuracy.exe", "leaderboard/none.svg", "data-sheet/corpus.svg"):
        assert api.get(f"{root}/figures/{absent}").status_code == 404


@pytest.mark.parametrize("file", ["labels.csv", "report.html", "figures/leaderboard/accuracy.csv"])
def test_a_file_that_is_not_ready_is_an_error_without_a_body(api, root, file):
    answer = api.get(f"{root}/{file}")
    assert (answer.status_code, answer.content) == (503, b"")
    assert "report=" in answer["Location"]


def test_a_plain_request_waits_for_its_file(api, root, settings, monkeypatch):
    settings.DOWNLOAD_WAIT_SECONDS = 60
    monkeypatch.setattr("evaluation.api.reports.sleep", lambda seconds: run_pending())
    assert b"majority" in api.get(f"{root}/labels.csv").getvalue()
    assert b"<svg" in api.get(f"{root}/report.html?method=published").getvalue()


def test_a_document_is_logged_and_goes_with_its_report(
    web, study, root, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr("evaluation.publishing.document.draw", lambda specs, kind: [])  # which takes seconds
    address = f"/studies/{study.pk}/report.html?report={finished_report(study).pk}"
    assert web.get(address).status_code == 202
    run_pending()
    assert b"<h1>Pilot</h1>" in web.get(address).getvalue()
    assert study.log.get().action == "exported"
    file = Document.objects.get().file
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(2):
            study_touch(study)
            finished_report(study)
    assert not default_storage.exists(file)


def test_the_clip_by_clip_table_downloads_as_latex(web, study, root):
    finished_report(study)
    link = re.search(r'href="([^"]+)">This page as LaTeX', web.get(f"/studies/{study.pk}/labels/").text)[1]
    latex = web.get(link.replace("&amp;", "&")).text
    assert r"\toprule" in latex
    assert all(f"\n{name} &" in latex for name in study.clips.values_list("name", flat=True))

import io

import pandas as pd
import pytest

from affectbench.demo.expressions import EMOTIONS
from affectbench.demo.simulation import simulate
from evaluation.reports.clip_lists import CELL, ClipList
from evaluation.reports.stored import stored_in_memory
from evaluation.stats import Inputs, Settings, evaluate
from tests.small_study import fill, finished_report


@pytest.mark.parametrize("reference", ["intended", "weighted", "dawid-skene"])
def test_a_cell_has_clips_exactly_when_it_has_a_count(reference):
    study = simulate(coders=6, judgements_per_clip=3, classifiers=2)
    outputs = pd.concat(map(study.answers, study.classifiers)).iloc[3:]
    report = evaluate(Inputs(study.clips, study.judgements, None, outputs), Settings(EMOTIONS, reference=reference))
    stored = stored_in_memory(report)
    for cell in report.tables["confusions"].query("condition == 'posed'").itertuples():
        clips = len(stored.clips("posed", ClipList(CELL, cell.source, cell.reference, cell.given)))
        one_answer_a_clip = reference == "intended" and not cell.source.startswith("average")
        assert clips == cell.count if one_answer_a_clip else bool(cell.count) <= clips <= cell.count


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("", ["c", "b"]),
        ("condition=posed", ["b"]),
        ("list=missed", ["d"]),
        ("list=cell&source=Alpha&actual=sadness&given=fear", ["d"]),
        ("list=cell&source=average+coder&actual=fear&given=anger", ["b"]),
        ("list=cell&source=Nobody&actual=fear&given=anger", []),
    ],
)
def test_the_page_its_download_and_the_api_list_the_same_clips(web, api, study, query, names):
    fill(study)
    report = finished_report(study)
    rows = api.get(f"/api/studies/{study.pk}/clip-lists/?{query}").json()["rows"]
    assert [row["clip"] for row in rows] == names
    [figure] = web.get(f"/studies/{study.pk}/clip-lists/?{query}").context["content"].figures
    links = [f"/studies/{study.pk}/clips/{study.clips.get(name=name).pk}/" for name in names]
    assert [row[0].link for row in figure.table.rows] == links
    file = web.get(f"/studies/{study.pk}/figures/clip-lists/clip-list.csv?report={report.pk}&{query}")
    assert pd.read_csv(io.BytesIO(file.getvalue()))["clip"].tolist() == names


def test_the_api_refuses_half_a_cell(api, study):
    response = api.get(f"/api/studies/{study.pk}/clip-lists/?list=cell&source=Alpha")
    assert response.status_code == 400
    assert "A cell needs" in response.text


def test_the_csv_holds_the_whole_list_whichever_page_is_shown(web, study, monkeypatch):
    monkeypatch.setattr("evaluation.figures.clip_lists.CLIPS_A_PAGE", 1)
    fill(study)
    report = finished_report(study)
    file = web.get(f"/studies/{study.pk}/figures/clip-lists/clip-list.csv?report={report.pk}&page=2")
    assert pd.read_csv(io.BytesIO(file.getvalue()))["clip"].tolist() == ["c", "b"]

import json

import pytest
import vl_convert

from evaluation.figures.pages import PAGES
from evaluation.figures.results import Results
from evaluation.reports.stored import stored_report_open
from tests.small_study import fill, finished_report


@pytest.mark.parametrize("simulated", [False, True])
def test_every_chart_is_drawn_without_a_browser_and_says_if_it_is_simulated(study, simulated):
    fill(study)
    with stored_report_open(finished_report(study).file) as stored:
        results = Results(stored, simulated=simulated, classifier_slots={"Alpha": 2})
        specs = [figure.spec for page in PAGES for figure in page.content(results).figures if figure.spec]
    drawings = [vl_convert.vegalite_to_svg(json.dumps(spec, allow_nan=False)) for spec in specs]
    assert {"Simulated data" in drawing for drawing in drawings} == {simulated}
    not_heat_maps = [drawing for spec, drawing in zip(specs, drawings, strict=True) if '"rect"' not in json.dumps(spec)]
    assert {"#009e73" in drawing for drawing in not_heat_maps if "Alpha" in drawing} == {True}

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.segments.services import layer_create, own_layer_save, spans_of
from annotation.segments.spans import Span


@pytest.fixture
def pages(recording):
    return f"/studies/{recording.study_id}/recordings/{recording.pk}/layers/"


@pytest.fixture
def save(api, pages):
    def put(version, *times, layer="own"):
        segments = [{"begin_s": begin, "end_s": end} for begin, end in times]
        return api.put(f"/api{pages}{layer}/", {"version": version, "segments": segments}, format="json")

    return put


def times_in(response):
    return [(segment["begin_s"], segment["end_s"]) for segment in response.json()["segments"]]


@pytest.mark.parametrize("layer", ["own", "final"])
def test_a_retry_is_no_conflict_but_a_stale_save_is(save, layer):
    assert [save(0, (1, 2), layer=layer).json()["version"] for _ in range(2)] == [1, 1]
    stale = save(0, (3, 4), layer=layer)
    assert (stale.status_code, stale.json()["version"], times_in(stale)) == (409, 1, [(1, 2)])
    assert save(1, (3, 4), layer=layer).json()["version"] == 2


@pytest.mark.parametrize(("times", "fault"), [((3, 2), "reversed"), ((3, 3), "empty"), ((7, 9), "past the end")])
def test_a_bad_segment_is_refused_by_name_and_changes_nothing(api, pages, save, times, fault):
    save(0, (1, 2))
    refusal = save(1, (0, 1), times).json()["detail"]
    assert "Segment 2" in refusal
    assert fault in refusal
    assert times_in(api.get(f"/api{pages}own/")) == [(1, 2)]


def test_a_segmenter_is_shown_nothing_of_another_layer(api, web, pages, recording, colleague, save):
    theirs = own_layer_save(recording, 0, [Span(1.2345, 2, "their-label")], by=colleague)
    assert api.get(f"/api{pages}own/").json() == {"version": 0, "segments": []}
    for shown in (web.get(f"{pages}own/"), web.get(pages.removesuffix("layers/")), api.get(f"/api{pages}")):
        assert shown.status_code == 200
        assert "their-label" not in shown.text
        assert "1.2345" not in shown.text
    save(0, (4, 5))
    assert api.delete(f"/api{pages}{theirs.pk}/").status_code == 400
    assert spans_of(theirs) == [Span(1.2345, 2, "their-label")]


def test_picking_the_final_set(api, pages, recording, save):
    save(0, (1, 2), (3, 4))
    imported = layer_create(recording, "imported", "tier", [Span(1, 2), Span(5, 6)])
    compared = api.get(f"/api{pages}comparison/").json()
    assert [(pair["matched"], pair["temporal_overlap"]) for pair in compared["agreement"]] == [(1, 1 / 3)]
    ids = [segment["id"] for layer in compared["layers"] for segment in layer["segments"]]

    def pick(**choice):
        return api.post(f"/api{pages}final/pick/", choice, format="json")

    assert times_in(pick(version=0, segments=ids)) == [(1, 2), (3, 4), (5, 6)]
    assert "changed in the meantime" in pick(version=0, layer=imported.pk).text
    assert times_in(pick(version=1, layer=imported.pk)) == [(1, 2), (5, 6)]
    save(1, (0, 1))
    assert "changed in the meantime" in pick(version=2, segments=ids).text
    assert api.delete(f"/api{pages}{imported.pk}/").status_code == 204
    assert times_in(api.get(f"/api{pages}final/")) == [(1, 2), (5, 6)]


def test_the_comparison_takes_as_many_queries_for_more_layers(web, pages, recording):
    counts = []
    for _ in range(2):
        for name in "ab":
            layer_create(recording, "imported", name, [Span(n, n + 1) for n in range(7)])
        with CaptureQueriesContext(connection) as queries:
            assert web.get(f"{pages}comparison/").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]

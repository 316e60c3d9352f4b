"""Every page and list, taken from the URL list, on two studies of which one has more of everything."""

import pytest

from benchmarks.features.inputs import generate
from benchmarks.features.measuring import measure


@pytest.mark.django_db
def test_no_query_count_grows_with_the_data(tmp_path):
    few, more = (
        measure(generate(tmp_path / str(scale), scale, classifiers), repeats=0, everything=False)["visits"]
        for scale, classifiers in ((0.02, 2), (0.7, 4))
    )
    assert len(more) > 100
    # The second has at least two more of everything. A list that is empty in the first saves it one query.
    counts = {name: (few[name]["queries"], more[name]["queries"]) for name in more}
    assert {name: pair for name, pair in counts.items() if pair[1] > pair[0] + 1} == {}

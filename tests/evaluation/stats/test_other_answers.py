import gzip

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import fleiss_kappa

from annotation.presets import LEARNING_STATES, SIX_EMOTIONS
from evaluation.stats import Inputs, Settings, evaluate
from evaluation.stats.words import WordMapper

SHIPPED = WordMapper(None, SIX_EMOTIONS, "other")
STEMS = pd.DataFrame(
    [
        ("fear*", "Fear"),
        ("enjoy*", "Joy"),
        ("enj*", "sadness"),
        ("no*", "anger"),
        ("fearsome", "anger"),
        ("env*", "Envy"),
    ],
    columns=["word", "label"],
)


@pytest.mark.parametrize(
    ("text", "status", "label"),
    [
        (" Looks a bit AMUSED. ", "mapped", "happiness"),
        ("amused and pleased", "mapped", "happiness"),
        ("taken  aback", "mapped", "surprise"),
        ("isn\u2019t pleased", "negated", None),
        ("amused, startled", "ambiguous", None),
        ("pretending to be pleased", "unknown", None),
        ("pleased?", "unknown", None),
        ("unamused", "unknown", None),
        ("puzzled", "unknown", None),
        (" ", "unknown", None),
    ],
)
def test_the_shipped_list(text, status, label):
    assert SHIPPED.read(text)[:2] == (status, label)


def test_the_shipped_list_serves_the_crowd_labels():
    crowd = WordMapper(None, LEARNING_STATES, "other")
    texts = ("pleased", "irritated", "puzzled", "no emotion", "terrified")
    assert [crowd.read(text).label for text in texts] == ["happy", "annoyed", "confused", "neutral", None]


def test_stems_match_beginnings_and_yield_to_whole_words():
    mapper = WordMapper(STEMS, SIX_EMOTIONS, "other")
    texts = ("fearful", "fearsome", "fearless", "unfearing", "envious")
    assert [mapper.read(text).label for text in texts] == ["fear", "anger", None, None, None]
    assert [mapper.read(text).status for text in ("enjoying", "not fearful")] == ["ambiguous", "negated"]
    assert mapper.unused == ["Envy"]


@given(st.text(max_size=20))
def test_nothing_negated_is_mapped(text):
    assert SHIPPED.read(f"not amused {text}").label is None


def test_agreement_before_and_after_matches_statsmodels():
    labels = ["happiness", "happiness", "other", "fear", "other", "other", "fear", "fear", "happiness"]
    texts = [None, None, "amused", None, "terrified", "quizzical", "amused", None, None]
    table = pd.DataFrame({"clip": list("aaabbbccc"), "coder": list("pqr") * 3, "label": labels, "other_text": texts})
    given = table.copy()
    mapped, raw = (
        evaluate(Inputs(judgements=table), Settings(SIX_EMOTIONS, other_answers=way)) for way in ("mapped", "raw")
    )
    before = pytest.approx(fleiss_kappa([[2, 0, 1], [0, 1, 2], [1, 2, 0]]))
    assert mapped.figure("fleiss_kappa_before_mapping", "coders")["value"] == before
    assert raw.figure("fleiss_kappa", "coders")["value"] == before
    after = fleiss_kappa([[3, 0, 0], [0, 2, 1], [1, 2, 0]])
    assert mapped.figure("fleiss_kappa", "coders")["value"] == pytest.approx(after)
    assert any(note.startswith("Mapped 2 of 3") for note in mapped.notes)
    assert not any(text.encode() in gzip.decompress(mapped.to_bytes()) for text in filter(None, texts))
    pd.testing.assert_frame_equal(table, given)

from dataclasses import replace

import pytest

from evaluation.stats import Inputs, Settings
from foundation.errors import InputError


def test_settings_survive_json_and_never_score_the_escape_label():
    settings = Settings(["joy", "none", "Überraschung"], escape="none", seed=7, quorum=2, scales=["confidence"])
    assert settings.labels == ("joy", "Überraschung")
    assert Settings.from_json(settings.to_json()) == settings


@pytest.mark.parametrize(
    ("name", "value"), [("method", "best"), ("reference", ""), ("pooling", "max"), ("seed", -1), ("quorum", 1.5)]
)
def test_a_bad_setting_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=name):
        Settings(["joy"], **{name: value})


def test_the_fingerprint_ignores_how_a_table_is_stored(simulate):
    inputs = simulate()
    stored = inputs.judgements.iloc[::-1, ::-1].astype({"label": "category", "clip": object, "confidence": "Int64"})
    assert replace(inputs, judgements=stored.assign(round=None)).fingerprint() == inputs.fingerprint()
    assert Inputs(clips=inputs.clips.head(0)).fingerprint() == Inputs().fingerprint()


def test_the_fingerprint_sees_any_change_of_value(simulate):
    inputs = simulate()
    rows = inputs.judgements
    changed = [rows, rows.iloc[1:], rows.assign(label=rows["label"].to_numpy()[::-1]), rows.replace({10: 9})]
    assert len({replace(inputs, judgements=table).fingerprint() for table in changed}) == len(changed)

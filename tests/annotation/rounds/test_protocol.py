import json

import pytest

from annotation.presets import PRESETS
from annotation.rounds.protocol import Protocol
from foundation.errors import InputError

SCHEME = PRESETS["standard"].scheme


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_each_preset_makes_a_protocol_that_survives_storage(preset):
    protocol = Protocol.for_scheme(preset.scheme, preset.protocol)
    assert Protocol.from_json(json.loads(json.dumps(protocol.to_json()))) == protocol
    assert protocol.label_names == [*preset.scheme.labels, "other"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"quota": 0}, "Judgements a clip must be"),
        ({"fixation_ms": None}, "fixation pause"),
        ({"consent": " "}, "consent must have"),
        ({"other_text": "always"}, "off, optional, required"),
        ({"qouta": 3}, "no setting “qouta”"),
        ({"labels": [{"name": "fear", "text": "Angst"}]}, "between 2 and"),
        ({"labels": [{"name": name, "text": "Angst"} for name in ("fear", "awe")]}, "no label “awe”"),
        ({"labels": [{"name": name, "text": "Angst"} for name in ("fear", "anger")]}, "same text"),
        ({"scales": [{"name": "confidence", "question": "Sure?", "low": 1, "high": 5}]}, "from 1 to 5"),
    ],
)
def test_a_faulty_protocol_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Protocol.for_scheme(SCHEME, settings)

import pandas as pd
import pytest

from affectbench.demo import recording
from affectbench.demo import study as demo
from affectbench.demo.faces import render_all
from affectbench.demo.simulation import simulate
from annotation.models import Study
from evaluation.recordings.suggestions import suggestions_for
from evaluation.selectors import output_table


def test_the_demos_recording_has_suggestions_and_adds_no_scored_clip(owner, monkeypatch):
    monkeypatch.setattr(demo, "render_all", lambda clips, folder: render_all(clips.head(1), folder))
    demo.demo_coding_path(owner, say=print)
    study = Study.objects.get()
    sitting = study.recordings.get()
    assert (sitting.duration_s, sitting.screen_offset_s) == (40, 2)

    (classifier,) = suggestions_for(sitting)["classifiers"]
    found, drawn = pd.DataFrame(classifier["segments"]), pd.DataFrame(recording.EPISODES)
    assert found["label"].tolist() == drawn["emotion"].tolist()
    for edge in ("begin_s", "end_s"):
        assert found[edge].tolist() == pytest.approx(drawn[edge].tolist(), abs=0.3)
    assert set(output_table(study)["clip"]) == set(simulate().clips["clip"])
    assert output_table(study)["classifier"].nunique() == len(simulate().classifiers)

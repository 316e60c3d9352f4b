"""The simulated study that `affectbench serve --demo` adds. It goes in through the same services as real data."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import reverse

from affectbench.demo import recording
from affectbench.demo.faces import render_all
from affectbench.demo.simulation import simulate
from annotation.models import Round, Study
from annotation.recordings.services import recording_store, screen_store
from annotation.services.clips import clips_store
from annotation.services.judgements import coders_store, judgements_store
from annotation.services.rounds import round_create, round_open
from annotation.services.studies import study_create
from annotation.services.videos import stored_video
from evaluation.services.reports import report_request
from evaluation.services.uploads import outputs_upload
from foundation.jobs import DEFAULT, REPORTS, run_pending
from foundation.models import User

NAME = "Demo: drawn faces"
DESCRIPTION = (
    "The faces are drawn by a program, and the coders and classifiers are simulated. "
    "None of these figures says anything about real people or products."
)


def demo_coding_path(owner: User, say: Callable[[str], None]) -> str | None:
    """The coding link of the demo, which is made if it is not there. None where its rounds were closed."""
    study = Study.objects.filter(simulated=True, memberships__user=owner).first()
    if study is None:
        say("Drawing the demo's faces…")
        study = _create(owner)
        say("Scoring its simulated classifiers…")
        run_pending(DEFAULT)
        report_request(study)
        run_pending(REPORTS)
    round_ = study.rounds.filter(state=Round.State.OPEN, kind=Round.Kind.CODING).order_by("id").first()
    return reverse("coding", args=[round_.code]) if round_ else None


def _create(owner: User) -> Study:
    simulation = simulate()
    with tempfile.TemporaryDirectory() as folder:
        videos = render_all(simulation.clips, Path(folder))
        with transaction.atomic():
            study = study_create(owner, name=NAME, description=DESCRIPTION, simulated=True)
            clips_store(study, simulation.clips)
            for name, converted in videos.items():
                with stored_video(study, converted) as fields:
                    study.clips.filter(name=name).update(**fields)
            coders_store(study, simulation.coders)
            judgements_store(study, simulation.judgements, file="Simulated coders")
            _add_recording(study, Path(folder))
            for classifier in simulation.classifiers:
                scores = simulation.frames(classifier)
                if classifier == simulation.classifiers[0]:  # so that the segment editor has suggestions
                    scores = pd.concat([scores, recording.frame_scores()]).rename(columns={"time": "time_s"})
                frames = ContentFile(scores.round(6).to_csv(index=False).encode())
                outputs_upload(study, [(f"{classifier}.csv", frames)], classifier=classifier, confirm=True)
            round_open(round_create(study, name="Try it yourself"))
    return study


def _add_recording(study: Study, folder: Path) -> None:
    face, screen = recording.render_face(folder / "face"), recording.render_screen(folder / "screen")
    stored = recording_store(study, face, name=recording.NAME, subject="Simulated subject", task="Simulated quiz")
    screen_store(stored, screen, offset_s=recording.SCREEN_OFFSET_S)

"""What a user can get out of a study, free of ids: to compare it with a copy, or with what was saved long ago."""

import csv
import hashlib
import io
import json

import pytest
from django.core.files.storage import default_storage
from django.test import Client

from annotation.models import Role
from evaluation.models import Score
from evaluation.reports.stored import stored_report_open
from tests.small_study import finished_report


def content_of(study):
    client = Client()
    client.force_login(study.memberships.filter(role=Role.OWNER).first().user)

    def get(path, root="api/"):
        response = client.get(f"/{root}studies/{study.pk}/{path}")
        assert response.status_code == 200, path
        return response.getvalue()

    def rows(path):
        return list(csv.DictReader(io.StringIO(get(path, "").decode("utf-8-sig"))))

    def digests(*paths):
        return [hashlib.sha256(get(path, "")).hexdigest() for path in paths]

    with stored_report_open(finished_report(study).file) as report:
        figures = report.summary.figures
    names = figures.select_dtypes("str").fillna("").agg("|".join, axis=1)
    recording, own_feelings = study.recordings.get(), study.rounds.get(name="Own feelings")
    media = ("video.mp4", "screen.mp4", "poster.jpg", "frame-times", "thumbnails/0.jpg")
    framed = Score.objects.filter(run__upload__study=study, pooling="mean").exclude(frames_offset=None)
    return {
        **{name: rows(f"{name}.csv") for name in ("clips", "coders", "judgements", "labels", "words")},
        "self_reports": rows(f"rounds/self-annotation/{own_feelings.pk}/self-reports.csv"),
        "figures": dict(zip(names, json.loads(figures["value"].to_json(orient="values")), strict=True)),
        "intervals": figures.to_csv(),
        "suggestions": json.loads(get(f"recordings/{recording.pk}/suggestions/")),
        "segments": [list(one) for one in recording.layers.order_by("id").values_list("kind", "segments__end_s")],
        "parents": dict(study.clips.values_list("name", "parent__name")),
        "frames": {
            f"{score.run.classifier.name} {score.clip.name}": _without_ids(
                json.loads(get(f"runs/{score.run_id}/frames/{score.clip_id}/"))
            )
            for score in framed
        },
        "recording": digests(*(f"recordings/{recording.pk}/{name}" for name in media)),
        "videos": {
            clip.name: digests(f"clips/{clip.pk}/video.mp4", f"clips/{clip.pk}/poster.jpg")
            for clip in study.clips.exclude(video="")
        },
    }


def assert_holds(found, expected, place="content"):
    """All that was expected is there. A later version may add columns, and round differently."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value, f"{place}.{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), place
        for at, value in enumerate(expected):
            assert_holds(found[at], value, f"{place}[{at}]")
    else:
        assert found == (pytest.approx(expected) if isinstance(expected, float) else expected), place


def stored_files(folder=""):
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return set()
    prefix = folder and f"{folder}/"
    return {prefix + name for name in files}.union(*(stored_files(prefix + name) for name in folders))


def _without_ids(reply):
    return {name: value for name, value in reply.items() if name not in ("id", "run", "clip")}

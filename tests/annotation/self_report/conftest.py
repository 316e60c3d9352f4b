import pytest
from django.core.files.base import ContentFile
from django.test import Client

from annotation.self_report.protocol import SelfProtocol
from annotation.self_report.services import self_round_create
from annotation.services.rounds import round_open
from foundation.storage import store


class Rater:
    """Calls the endpoints as a subject's page does."""

    def __init__(self, round_, name):
        self.round, self.subject = round_, round_.subjects.get(name=name)
        self.token = self.subject.invitation.secret
        self.protocol = SelfProtocol(**round_.protocol)
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})

    def post(self, path, **body):
        return self.client.post(f"/api/self-annotation/{path}", body, content_type="application/json")

    def join(self, **changes):
        body = {"token": self.token, "consent": self.protocol.consent, "version": self.protocol.version} | changes
        return self.post(f"rounds/{self.round.code}/join", **body)

    def sync(self, *events):
        return self.post("sync", events=list(events))

    def answer(self, interval, text="", **raised):
        ratings = dict.fromkeys(self.protocol.emotions, 1) | raised
        trial = f"{self.subject.recordings.get().pk}:{interval}"
        return {"trial": trial, "version": self.protocol.version, "ratings": ratings, "text": text}

    def addresses(self):
        (playing,) = self.sync().json()["recordings"].values()
        return playing["video"], playing["screen"]


@pytest.fixture
def self_round(study):
    """Open, with a 50-second recording of each of s1 and s2. A video's bytes say whose it is."""
    for name in ("s1", "s2"):
        video, screen = (store(study.scope, ContentFile(f"{name} {part}".encode())) for part in ("face", "screen"))
        study.recordings.create(name=f"{name}-cards", subject=name, video=video, screen_video=screen, duration_s=50)
    round_ = self_round_create(study, name="Own view")
    round_open(round_)
    return round_


@pytest.fixture
def rater(self_round):
    def arrive(name="s1", *, consents=True):
        one = Rater(self_round, name)
        assert not consents or one.join().status_code == 201
        return one

    return arrive

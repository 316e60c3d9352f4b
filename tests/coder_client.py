"""Sends the requests that the coder page sends, without a browser."""

from django.test import Client
from django.urls import reverse

from annotation.models import Coder
from foundation.secrets import digest

ANSWER = {
    "label": "fear",
    "ratings": {"genuineness": 4, "confidence": 7},
    "first_choice_ms": 900,
    "decision_ms": 1200.5,
    "submit_ms": 2500,
}


def event(kind, trial, **fields):
    return {"kind": kind, "trial": trial, "ticket": "first", **(ANSWER if kind == "answer" else {}), **fields}


def join(round_, **fields):
    body = {"consent": round_.protocol["consent"], **fields}
    return Client().post(reverse("coding-join", args=[round_.code]), body, "application/json")


class CoderClient:
    def __init__(self, round_, **fields):
        self.token = join(round_, **fields).json()["token"]
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"}, enforce_csrf_checks=True)
        self.status = None

    @property
    def row(self):
        return Coder.objects.get(token_digest=digest(self.token))

    @property
    def numbers(self):
        return [trial["number"] for trial in self.status["trials"]]

    def post(self, *events):
        return self.client.post(reverse("coding-sync"), {"events": events}, "application/json")

    def sync(self, *events):
        response = self.post(*events)
        assert response.status_code == 200, response.content
        self.status = response.json()
        return self.status

    def step(self, step, **fields):
        return self.client.post(reverse("coding-step"), {"step": step, **fields}, "application/json")

    def video(self, number, **headers):
        return self.client.get(reverse("coding-video", args=[number]), headers=headers)

    def view(self):
        """Start the next trial, and return its number."""
        number = (self.status or self.sync())["trials"][0]["number"]
        assert self.sync(event("view", number))["viewing"] == "granted"
        return number

    def judge_all(self):
        """Answer until no clip is held, and return the state that follows."""
        self.sync()
        while self.numbers:
            self.sync(event("answer", self.view()))
        return self.status["state"]

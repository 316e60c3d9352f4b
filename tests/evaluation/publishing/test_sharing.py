import re

import pytest
from django.core.files.storage import default_storage
from django.test import Client
from playwright.sync_api import expect

from annotation.models import Role
from annotation.services.coders import coder_erase
from annotation.services.studies import study_touch
from evaluation.models import Report
from evaluation.publishing import services
from foundation.errors import InputError
from foundation.jobs import run_pending
from tests.small_study import add_clips, add_judgements, add_outputs, fill, finished_report

LABELS = ["anger", "fear", "happiness"]


def fill_with_secrets(study):
    """Large enough for every figure. Whatever must not be shared has “secret” in it."""
    clips = [(f"secretclip{n}", LABELS[n % 3]) for n in range(42)]
    rows = "".join(
        f"{clip},{label},{['posed', 'live'][n % 2]},secretface{n % 7}\n" for n, (clip, label) in enumerate(clips)
    )
    add_clips(study, f"clip,emotion,condition,subject\n{rows}")
    answers = [
        f"{clip},secretcoder{k},{label if (n + k) % 4 else 'other'},{1 + (n + k) % 9},"
        + ("" if (n + k) % 4 else "secretword")
        for n, (clip, label) in enumerate(clips)
        for k in range(4)
    ]
    add_judgements(study, "\n".join(["clip,coder,label,confidence,other_text", *answers]))
    for name, step in (("Alpha", 4), ("Beta", 5)):
        rows = "".join(
            f"{clip},{label if n % step else 'fear'},0.{n + 11}\n" for n, (clip, label) in enumerate(clips[1:])
        )
        add_outputs(study, f"clip,label,confidence\n{rows}", f"{name}.csv")


@pytest.fixture
def share(study, owner, monkeypatch):
    monkeypatch.setattr("evaluation.publishing.document.draw", lambda specs, kind: [])  # which takes seconds
    fill(study)
    return services.share_create(finished_report(study), by=owner)


def opened(share):
    return Client().get(f"/shared/{share.secret}/")


def test_a_link_shows_a_stranger_the_figures_and_nothing_private(api, study):
    fill_with_secrets(study)
    shares = f"/api/studies/{study.pk}/shares/"
    made = api.post(shares, {"report": finished_report(study).pk, "name": "secretname"}).json()
    assert made["state"] == "preparing"
    assert Client().get(made["url"]).status_code == 404
    run_pending()
    assert api.get(shares).json()["results"][0]["state"] == "open"
    page = Client().get(made["url"])
    html = page.getvalue().decode()
    assert all(text in html for text in ("Alpha", "<svg", "Fleiss", "The corpus"))
    assert not re.findall(r'.{0,60}(?:secret|<script|<video|<img|<form|/studies/|href="(?!#|data:))', html)
    assert page["Referrer-Policy"] == "no-referrer"
    assert "noindex" in page["X-Robots-Tag"]
    assert "no-store" in page["Cache-Control"]
    assert Client().get(made["url"][:-2] + "/").status_code == 404


def test_a_filter_does_not_give_its_values_away(study, owner):
    fill_with_secrets(study)
    report = finished_report(study, where={"clip": ["secretclip1", "secretclip2"]})
    share = services.share_create(report, by=owner)
    run_pending()
    html = opened(share).getvalue().decode()
    assert "We selected by clip." in html
    assert "secret" not in html


def test_it_outlives_its_report_until_it_is_revoked(api, study, share, django_capture_on_commit_callbacks):
    run_pending()
    frozen = opened(share).getvalue()
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(2):
            study_touch(study)
            finished_report(study)
    assert not Report.objects.filter(pk=share.report_id).exists()
    assert opened(share).getvalue() == frozen
    share.refresh_from_db()
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(2):
            assert api.delete(f"/api/studies/{study.pk}/shares/{share.pk}/").status_code == 204
    assert opened(share).status_code == 404
    assert not default_storage.exists(share.file)
    assert list(study.log.order_by("id").values_list("action", flat=True)) == ["shared", "revoked"]


def test_erasing_a_coder_removes_it_and_the_list_says_so(web, study, share, django_capture_on_commit_callbacks):
    run_pending()
    share.refresh_from_db()
    with django_capture_on_commit_callbacks(execute=True):
        coder_erase(study.coders.get(name="r"))
    assert opened(share).status_code == 404
    run_pending()
    assert not default_storage.exists(share.file)
    assert "because a coder was erased" in web.get(f"/studies/{study.pk}/shares/").text


def test_an_erasure_during_the_writing_leaves_no_file(study, share, monkeypatch):
    monkeypatch.setattr(services, "report_document", lambda *_, **__: coder_erase(study.coders.get(name="r")) or "x")
    before = set(default_storage.listdir(f"{study.scope}/reports")[1])
    services.share_write(share.pk)
    assert opened(share).status_code == 404
    assert set(default_storage.listdir(f"{study.scope}/reports")[1]) <= before


def test_a_viewer_sees_no_link(client, study, outsider, share):
    study.memberships.create(user=outsider, role=Role.VIEWER)
    client.force_login(outsider)
    for address in ("/studies/{}/shares/", "/api/studies/{}/shares/", f"/api/studies/{{}}/shares/{share.pk}/"):
        assert client.get(address.format(study.pk)).status_code == 403


def test_downloading_sharing_and_revoking_in_a_browser(transactional_db, researcher, new_page, study):
    fill(study)
    finished_report(study)
    researcher.goto(f"/studies/{study.pk}/leaderboard/")
    researcher.locator("#accuracy .menu summary").click()
    with researcher.expect_download() as download:
        researcher.locator("#accuracy").get_by_role("link", name="LaTeX").click()
    assert download.value.suggested_filename == "pilot-accuracy.tex"
    researcher.get_by_text("Export", exact=True).click()
    researcher.get_by_role("button", name="Create a link").click()
    expect(researcher.get_by_text("preparing")).to_be_visible()
    run_pending()
    stranger = new_page()
    stranger.goto(researcher.get_by_label("Link to the report").input_value())
    expect(stranger.get_by_role("img", name="Accuracy", exact=True).first).to_be_visible()
    researcher.get_by_role("button", name="Revoke").click()
    expect(researcher.get_by_text("Revoked on")).to_be_visible()
    assert stranger.reload().status == 404


def test_one_coders_report_is_not_shared(study, owner):
    add_clips(study, "clip,emotion\na,fear")
    add_judgements(study, "clip,coder,label\na,alone,fear")
    with pytest.raises(InputError, match="one person's"):
        services.share_create(finished_report(study), by=owner)

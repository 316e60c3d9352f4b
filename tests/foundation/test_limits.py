from base64 import b64encode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotation.models import Study
from foundation.limits import MAX_ANONYMOUS_BYTES, MAX_FILES_BYTES

FILES = "multipart/form-data; boundary=x"


def announcing(client, path, size, content_type):
    """A body that is read, though it is not there, raises."""
    return client.generic("POST", path, "{}", content_type, CONTENT_LENGTH=str(size))


@pytest.mark.parametrize("path", ["/sign-in/", "/studies/1/clips/upload/", "/api/coding/sync"])
def test_a_stranger_s_large_body_is_refused_unread(db, path):
    response = announcing(Client(enforce_csrf_checks=True), path, MAX_ANONYMOUS_BYTES + 1, FILES)
    assert (response.status_code, "1 MB" in response.json()["detail"]) == (413, True)


def test_an_endpoint_asks_for_the_token_before_it_reads(client, study):
    assert announcing(client, f"/api/studies/{study.pk}/clips/upload/", MAX_FILES_BYTES, FILES).status_code == 401


def test_a_researcher_s_files_may_be_larger_than_their_json(api, web, study, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * MAX_ANONYMOUS_BYTES
    assert announcing(api, "/api/studies/", 3 * MAX_ANONYMOUS_BYTES, "application/json").status_code == 413
    assert announcing(api, f"/api/studies/{study.pk}/clips/upload/", MAX_FILES_BYTES + 1, FILES).status_code == 413
    large = SimpleUploadedFile("a.mp4", bytes(3 * MAX_ANONYMOUS_BYTES))
    assert web.post(f"/studies/{study.pk}/clips/upload/", {"files": large}).status_code == 200


@pytest.mark.parametrize(
    "value", ['"a\\u0000"', '"\\ud800"', "1e999", "NaN", "[" * 70 + "]" * 70, "[" * 2000], ids=lambda text: text[:9]
)
def test_json_that_no_database_takes_is_refused(api, value):
    response = api.post("/api/studies/", f'{{"name": "New", "more": {value}}}', content_type="application/json")
    assert (response.status_code, Study.objects.count()) == (400, 0)


def test_text_that_only_looks_like_a_null_character_is_kept(api):
    assert api.post("/api/studies/", {"name": "a\\u0000 😀"}, format="json").json()["name"] == "a\\u0000 😀"


def test_null_characters_and_huge_ids_reach_no_view(web, api, study):
    root = f"/studies/{study.pk}"
    assert web.get(f"{root}/clips/?q=%00").status_code == 400
    assert web.post(f"{root}/coders/search/", {"q": "\0"}).status_code == 400
    assert web.get("/sign-in/%00/").status_code == 404
    assert web.get(f"{root}/jobs/{2**63}/columns/").status_code == 404
    assert api.get(f"/api{root}/clips/", {"cursor": b64encode(b"p=x").decode()}).status_code == 404

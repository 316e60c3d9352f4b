import pytest


@pytest.mark.parametrize(
    ("path", "host"),
    [
        ("/sign-in/", "localhost"),
        ("/static/coding/main.js", "localhost"),
        ("/api/studies/", "localhost"),
        ("/code/unknown/", "localhost"),
        ("/nowhere", "localhost"),
        ("/sign-in/", "not-ours.invalid"),
    ],
)
def test_every_response_has_a_strict_policy_and_passes_on_no_address(client, db, path, host):
    response = client.get(path, headers={"Host": host})
    directives = dict(part.strip().split(" ", 1) for part in response["Content-Security-Policy"].split(";"))
    assert (directives["default-src"], directives["frame-ancestors"]) == ("'self'", "'none'")
    assert not any(loose in response["Content-Security-Policy"] for loose in ("unsafe", "*", "http", "script-src"))
    assert response["Referrer-Policy"] == "strict-origin"


@pytest.mark.parametrize("address", ["/api/", "/api/studies", "/api/nothing/"])
def test_a_wrong_address_is_a_refusal_and_never_a_redirect(api, address):
    response = api.post(address, {"name": "Pilot"})
    assert response.status_code == 404
    assert "/api/schema/" in response.json()["detail"]


def test_a_page_still_finds_its_slash(web):
    assert web.get("/account").url == "/account/"
    assert "Nothing here" in web.get("/nothing/").text

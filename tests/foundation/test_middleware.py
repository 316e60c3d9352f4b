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

import re

from django.test import Client
from django.utils import timezone

from foundation.accounts.services import api_token_create, sign_in_link_create, user_first
from foundation.models import ApiToken, SignInLink


def test_the_first_account_has_no_password(db):
    assert not user_first().has_usable_password()
    assert user_first() == user_first()


def test_a_sign_in_link_works_once(owner):
    link = sign_in_link_create(owner)
    assert b"Create your first study" in Client().get(link, follow=True).content
    assert b"already used" in Client().get(link, follow=True).content


def test_a_sign_in_link_expires(owner, client):
    link = sign_in_link_create(owner)
    SignInLink.objects.update(expires_at=timezone.now())
    assert client.get(link).url == "/sign-in/"


def test_a_password_set_on_the_account_page_signs_in(web):
    password = "seven drawn faces"
    web.post("/account/", {"action": "password", "new_password1": password, "new_password2": password})
    assert Client().post("/sign-in/", {"username": "owner", "password": password}).url == "/"


def test_a_token_is_shown_once_stored_hashed_and_revocable(web):
    page = web.post("/account/", {"action": "token", "name": "script"}).text
    secret = re.search(r'readonly value="([^"]+)"', page)[1]
    program = Client(headers={"Authorization": f"Bearer {secret}"})
    assert program.get("/api/studies/").status_code == 200
    assert secret not in web.get("/account/").text + str(ApiToken.objects.values())
    web.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert program.get("/api/studies/").status_code == 401


def test_a_token_s_last_use_is_listed_and_only_its_holder_revokes_it(api, web, owner, outsider):
    unused, _ = api_token_create(owner, name="spare")
    foreign, _ = api_token_create(outsider, name="theirs")
    listed = api.get("/api/tokens/").json()["results"]
    assert [(token["name"], bool(token["used_at"])) for token in listed] == [("tests", True), ("spare", False)]
    assert "last used" in web.get("/account/").text
    assert [api.delete(f"/api/tokens/{token.pk}/").status_code for token in (foreign, unused)] == [404, 204]
    assert web.post(f"/account/tokens/{foreign.pk}/revoke/").status_code == 404
    assert api.post("/api/tokens/", {"name": "successor"}).status_code == 405

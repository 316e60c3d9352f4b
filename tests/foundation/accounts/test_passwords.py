import re
from datetime import datetime, timedelta
from unittest.mock import patch

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from playwright.sync_api import expect

from foundation.accounts.services import api_token_create, reset_link, sign_in_link_create
from foundation.jobs import run_pending
from foundation.models import Job

OLD, NEW = "seven drawn faces", "eight other faces"
TWICE = {"new_password1": NEW, "new_password2": NEW}


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def path_in(message):
    return re.search(r"^http://lab\.example\.org(/\S+)$", message.body, re.MULTILINE)[1]


def test_a_change_needs_the_old_password_and_ends_other_sessions_and_links(account):
    here, elsewhere, link = signed_in(account), signed_in(account), sign_in_link_create(account)
    assert "not your current" in here.post("/account/", {"action": "password", "old_password": "x", **TWICE}).text
    assert here.post("/account/", {"action": "password", **TWICE}).status_code == 200
    assert elsewhere.get("/").status_code == 200
    here.post("/account/", {"action": "password", "old_password": OLD, **TWICE})
    assert [here.get("/").status_code, elsewhere.get("/").status_code] == [200, 302]
    assert Client().get(link).url == "/sign-in/"


def test_a_reset_by_mail_survives_a_scanner_works_once_and_ends_other_sessions(account, mail, client):
    elsewhere = signed_in(account)
    client.post("/reset/", {"email": "OWNER@example.org"}, headers={"Host": "localhost"})
    run_pending()
    [message] = mail
    assert message.to == ["owner@example.org"]
    assert "Choose a password" in Client().get(path_in(message), follow=True).text
    assert client.post(client.get(path_in(message)).url, TWICE).url == "/account/"
    assert [client.get("/").status_code, elsewhere.get("/").status_code] == [200, 302]
    assert "no longer works" in Client().get(path_in(message), follow=True).text
    assert Client().post("/sign-in/", {"username": "Owner", "password": NEW}).url == "/"


def test_a_change_or_reset_revokes_tokens_but_a_first_password_does_not(account, outsider, client):
    for user in (account, outsider):
        api_token_create(user, name="before")
        assert signed_in(user).post("/account/", {"action": "password", "old_password": OLD, **TWICE}).url
    assert (account.api_tokens.count(), outsider.api_tokens.count()) == (0, 1)
    outsider.refresh_from_db()
    client.post(client.get(reset_link(outsider)).url, TWICE)
    assert not outsider.api_tokens.exists()


def test_a_request_does_not_tell_whether_an_account_exists(account, mail):
    def seen(email):
        pages = [Client().post("/reset/", {"email": email}, follow=True) for _ in range(4)]
        return [(page.redirect_chain, re.sub(r"\w{64}", "", page.text).replace(email, "")) for page in pages]

    known = seen("owner@example.org")
    assert known == seen("nobody@example.org")
    assert ["Too many" in text for _, text in known] == [False, False, False, True]
    assert (len(mail), Job.objects.count()) == (0, 6)
    assert "example.org" not in str(Job.objects.values())
    run_pending()
    assert len(mail) == 3


def test_one_address_cannot_ask_for_mail_to_many(db, mail, client):
    replies = [client.post("/reset/", {"email": f"{number}@example.org"}).status_code for number in range(11)]
    assert replies == [302] * 10 + [200]


@pytest.mark.parametrize("missing", ["EMAIL_URL", "PUBLIC_URL"])
def test_without_mail_the_page_names_the_command(account, mail, settings, client, missing):
    setattr(settings, missing, "")
    assert "affectbench accounts reset" in client.post("/reset/", {"email": account.email}).text
    assert not Job.objects.exists()


def test_a_reset_link_expires(account, client):
    link = reset_link(account)
    with patch.object(default_token_generator, "_now", lambda: datetime.now() + timedelta(hours=25)):
        assert "no longer works" in client.get(link, follow=True).text


def test_an_address_counts_once_its_link_is_confirmed_by_that_account(account, outsider, mail):
    web = signed_in(account)
    web.post("/account/", {"action": "email", "email": "new@example.org", "old_password": "wrong"})
    assert not mail
    web.post("/account/", {"action": "email", "email": "new@example.org", "old_password": OLD})
    link = path_in(mail[0])
    web.get(link)
    assert "another account" in signed_in(outsider).post(link, follow=True).text
    account.refresh_from_db()
    assert account.email == "owner@example.org"
    assert "new@example.org" in web.post(link, follow=True).text
    web.post("/account/", {"action": "email", "email": "", "old_password": OLD})
    assert "already used" in web.post(link, follow=True).text
    account.refresh_from_db()
    assert account.email == ""


def test_a_mail_server_that_is_down_gives_a_message(account, mail):
    with patch("foundation.accounts.mail.send_mail", side_effect=ConnectionRefusedError):
        page = signed_in(account).post("/account/", {"action": "email", "email": "a@example.org", "old_password": OLD})
    assert "could not be sent" in page.text


def test_resetting_in_a_browser(account, mail, new_page):
    page = new_page()
    page.goto("/")
    page.get_by_role("link", name="Forgotten your password").click()
    page.get_by_label("Email").fill(account.email)
    page.get_by_role("button", name="Send the link").click()
    expect(page.get_by_text("on its way")).to_be_visible()
    run_pending()
    page.goto(path_in(mail[0]))
    page.get_by_label("New password", exact=True).fill(NEW)
    page.get_by_label("New password again").fill(NEW)
    page.get_by_role("button", name="Set password").click()
    expect(page.get_by_text("Your password is set")).to_be_visible()

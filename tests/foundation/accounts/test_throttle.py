from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from foundation.accounts.services import reset_link
from foundation.addresses import client_address
from foundation.models import Attempt

RIGHT = "seven drawn faces"


def attempt(password="wrong", username="owner", address="192.0.2.1", client=None):
    reply = (client or Client()).post("/sign-in/", {"username": username, "password": password}, REMOTE_ADDR=address)
    return "in" if reply.status_code == 302 else "wait" if "Too many attempts" in reply.text else "wrong"


@pytest.mark.parametrize("username", ["owner", "nobody"])
def test_five_guesses_then_a_wait_whether_or_not_the_account_exists(account, username):
    assert [attempt(username=name) for name in [username, username.upper()] * 3] == ["wrong"] * 5 + ["wait"]
    assert attempt(RIGHT, username) == "wait"


def test_the_wait_ends_and_spares_other_addresses(account):
    for _ in range(7):
        attempt()
    assert attempt(RIGHT, address="192.0.2.2") == "in"
    assert Attempt.objects.count() == 5 * 3
    assert not {"owner", "192.0.2.1"} & set(str(Attempt.objects.values_list("key")).split("'"))
    Attempt.objects.update(made_at=F("made_at") - timedelta(minutes=15))
    assert (attempt(RIGHT), Attempt.objects.count()) == ("in", 0)


def test_one_address_cannot_try_many_accounts_or_clear_its_count(account):
    assert {attempt(username=f"user{number}") for number in range(29)} == {"wrong"}
    assert [attempt(RIGHT), attempt(username="a"), attempt(username="b")] == ["in", "wrong", "wait"]


def test_strangers_at_many_addresses_lock_out_neither_a_known_browser_nor_a_reset(account):
    laptop, phone = Client(), Client()
    assert attempt(RIGHT, client=laptop) == "in"
    laptop.post("/sign-out/")
    assert [attempt(address=f"192.0.2.{number}") for number in range(21)] == ["wrong"] * 20 + ["wait"]
    assert [attempt(RIGHT, client=phone), attempt(RIGHT, client=laptop)] == ["wait", "in"]
    account.refresh_from_db()
    new = "eight other faces"
    phone.post(phone.get(reset_link(account)).url, {"new_password1": new, "new_password2": new})
    assert [attempt(new, client=phone), attempt(new, client=laptop)] == ["in", "wait"]
    assert [attempt(client=phone) for _ in range(6)] == ["wrong"] * 5 + ["wait"]


def test_a_browser_is_known_for_its_own_account_only(account, outsider, client):
    outsider.set_password(RIGHT)
    outsider.save()
    attempt(RIGHT, "outsider", client=client)
    assert [attempt() for _ in range(5)] + [attempt(client=client)] == ["wrong"] * 5 + ["wait"]


def test_guesses_at_the_current_password_are_limited(account, client):
    client.force_login(account)
    pages = [client.post("/account/", {"action": "password", "old_password": "x"}).text for _ in range(6)]
    assert ["Too many" in page for page in pages] == [False] * 5 + [True]


def test_parallel_guesses_on_separate_connections_get_no_more_tries(transactional_db, account):
    def guess(_):
        try:
            return attempt()
        finally:
            connection.close()

    with patch("django.contrib.auth.forms.authenticate", return_value=None) as checked, ThreadPoolExecutor(8) as pool:
        assert "wait" in list(pool.map(guess, range(16)))
    assert checked.call_count <= 5


@pytest.mark.parametrize(
    ("public", "peer", "forwarded", "client"),
    [
        ("", "127.0.0.1", "192.0.2.9", "127.0.0.1"),
        ("http://lab.example.org", "10.0.0.5", "192.0.2.9", "10.0.0.5"),
        ("https://lab.example.org", "172.18.0.2", "192.0.2.9", "192.0.2.9"),
        ("https://lab.example.org", "127.0.0.1", "198.51.100.1, 192.0.2.9", "192.0.2.9"),
        ("https://lab.example.org", "11.0.0.1", "192.0.2.9", "11.0.0.1"),
        ("https://lab.example.org", "127.0.0.1", "nonsense", "127.0.0.1"),
        ("https://lab.example.org", "::1", "2001:db8::1:2", "2001:db8::/64"),
        ("https://lab.example.org", "::1", "::ffff:192.0.2.9", "192.0.2.9"),
    ],
)
def test_only_the_proxy_s_own_entry_is_believed(rf, settings, public, peer, forwarded, client):
    settings.PUBLIC_URL = public
    assert client_address(rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})) == client

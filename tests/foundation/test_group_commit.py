from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import IntegrityError, connection

from benchmarks.processes import wait_until
from foundation import group_commit
from foundation.errors import InputError
from foundation.models import ApiToken, User


@group_commit.short_transaction
def add(name):
    User.objects.create(username=name)
    if name.startswith("refused"):
        raise InputError(name)
    if name == "dangling":  # noticed only at the commit
        ApiToken.objects.create(user_id=10**9, name=name, digest=name)
    return name.upper()


def all_at_once(names):
    """Each one's result, or the type of its error."""

    def attempt(name):
        with closing(connection):
            return add(name)

    with ThreadPoolExecutor(len(names)) as pool, group_commit._writer:
        futures = [pool.submit(attempt, name) for name in names]
        wait_until(lambda: connection.vendor != "sqlite" or len(group_commit._waiting) == len(names), "the queue")
    return [type(future.exception()) if future.exception() else future.result() for future in futures]


def stored():
    return sorted(User.objects.values_list("username", flat=True))


@pytest.mark.django_db(transaction=True)
def test_a_refusal_stores_nothing_and_fails_nobody_else():
    assert all_at_once(["a", "refused 1", "b", "refused 2", "c"]) == ["A", InputError, "B", InputError, "C"]
    assert stored() == ["a", "b", "c"]


@pytest.mark.django_db(transaction=True)
def test_nothing_is_acknowledged_that_a_failed_commit_took_back():
    first, dangling, last = all_at_once(["a", "dangling", "b"])
    assert dangling is IntegrityError
    assert stored() == [result.lower() for result in (first, last) if result is not IntegrityError]

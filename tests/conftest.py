import os
import threading

import pytest
from django.db import connection
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright
from rest_framework.test import APIClient

import affectbench.celery  # noqa: F401 - registers the tasks
from annotation.services.studies import study_create
from benchmarks.machine import SHARED, find_chromium
from foundation.accounts.services import api_token_create, sign_in_link_create
from foundation.jobs import run_pending, running
from foundation.models import User
from foundation.storage import discard_folder
from tests.scaled import celery_workers

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
expect.set_options(timeout=30_000)  # a busy machine is no failure

# A heartbeat's own connection would wait on the test's open transaction, and then outlive the test.
running.HEARTBEAT_SECONDS = 600


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
            # A click is lost if it meets a page that is refreshing itself. The summary names each second try.
            item.add_marker(pytest.mark.flaky(reruns=1, only_rerun=["TimeoutError", "Locator expected"]))
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("database")


def unavailable(reason):
    """Skip on a contributor's machine; in CI everything must run."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must not skip this test: {reason}")
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real data with right answers, kept beside the checkout."""
    if not (SHARED / "data").is_dir():
        unavailable("../shared/data is not beside this checkout")
    return SHARED / "data"


@pytest.fixture
def empty_storage():
    """SQLite gives a test's study the id of an earlier test's, whose files may still be there."""
    discard_folder("studies")
    discard_folder("imports")


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner")


@pytest.fixture
def outsider(db):
    """A researcher who is no member of `study`."""
    return User.objects.create_user("outsider")


@pytest.fixture
def study(owner):
    return study_create(owner, name="Pilot")


@pytest.fixture
def web(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def api(owner):
    return APIClient(headers={"Authorization": f"Bearer {api_token_create(owner, name='tests')[1]}"})


@pytest.fixture(scope="session")
def browser():
    chromium = find_chromium("chromium-headless-shell")  # the lightest
    if not chromium:
        unavailable("no chromium on PATH, and CHROMIUM is not set")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser, live_server):
    """Opens a page in a fresh browser profile. A script error or a blocked resource fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(base_url=live_server.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def researcher(new_page, owner):
    """A browser page, signed in as `owner`."""
    page = new_page()
    page.goto(sign_in_link_create(owner))
    return page


@pytest.fixture
def worker(transactional_db, settings):
    """Runs jobs in the background, as the embedded worker does. Tests without a browser call `run_pending`."""
    if settings.REDIS_URL:
        with celery_workers():
            yield
        return
    stop = threading.Event()

    def work():
        while not stop.wait(0.05):
            run_pending()
        connection.close()

    thread = threading.Thread(target=work)
    thread.start()
    yield
    stop.set()
    thread.join()

"""Every page, in an empty and in a full study, fits a phone and passes axe.

Pages are found by asking each route, so a new one is covered at once. A route that gives no clear answer fails.
"""

import re

from axe_playwright_python.sync_playwright import Axe
from django.test import Client
from playwright.sync_api import expect

from annotation.members.invitations import invitation_create
from annotation.models import Role
from benchmarks.routes import PARAMETER, address, routes
from foundation.accounts.mail import email_propose
from foundation.accounts.services import reset_link
from foundation.jobs import run_pending
from foundation.models import User
from tests import small_study
from tests.furnished import furnish

PHONE = {"width": 375, "height": 700}
LONG_NAME = "Spontaneous_and_posed_expressions_second_wave_with_older_adults_2021"
LOADING = '[data-chart]:not([data-chart="drawn"]), [hx-trigger="load"]'
STOP_POLLING = "addEventListener('htmx:beforeRequest', (event) => event.preventDefault())"
SIGNED_OUT = ("sign-in/", "reset/", "join/", "code/")
NOT_ASKED = ("api/", "charts/", "readyz", "sign-in/<str:secret>/")  # data, a script and a redirect
# Downloads of a report that the address does not name, or of an archive that is not made yet.
REFUSED = re.compile(r"/figures/leaderboard/|/report\.html$|/archive\.zip$")


def stock(owner, request, outbox):
    """A furnished study with long names, and objects for the routes outside it."""
    full = furnish(owner, LONG_NAME)
    small_study.add_outputs(full.study, small_study.ALL_RIGHT, f"{LONG_NAME}.csv")
    waiting = small_study.add_outputs(full.study, small_study.UNPROVED_SCALE, f"{LONG_NAME}_2.csv", confirm=False)
    email_propose(request, owner, f"{LONG_NAME}@example.org")
    _, _, user_id, token, _ = reset_link(User.objects.create_user("forgetful")).split("/")
    full.values |= {"uidb64": user_id, "token": token, "token_id": 1, "import_id": 1, "upload_id": waiting.pk}
    full.special |= {
        "join/": {"secret": invitation_create(full.study, role=Role.EDITOR, by=owner)[1].split("/")[2]},
        "account/email/": {"secret": re.search("email/([^/]+)/", outbox[-1].body)[1]},
    }
    return full


def asked_routes():
    return [route for route in routes() if not route.startswith(NOT_ASKED)]


def is_page(client, path):
    """The others only take a POST, or give a file or a part of a page. What a page starts is finished here."""
    response = client.get(path, follow=True)
    run_pending()
    assert response.status_code in (200, 202, 405, *((400, 404) if REFUSED.search(path) else ())), path
    return response.status_code != 202 and not response.streaming and b"<!doctype html>" in response.content


def faults(page, client, paths, colour_scheme):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme=colour_scheme)
    pages = [path for path in paths if is_page(client, path)]
    assert pages
    for path in pages:
        page.goto(path)
        expect(page.locator(LOADING)).to_have_count(0)
        page.evaluate(STOP_POLLING)
        expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
        if (width := page.evaluate("document.documentElement.scrollWidth")) > PHONE["width"]:
            yield f"{path} is {width} px wide"
        found = Axe().run(page, options={"resultTypes": ["violations"], "iframes": False, "preload": False})
        if found.violations_count:
            yield f"{path}: {found.generate_report()}"


def test_every_page_of_a_full_study_and_around_it(researcher, new_page, web, owner, rf, mailoutbox, settings):
    settings.EMAIL_URL, settings.PUBLIC_URL = "memorymail://", "http://testserver"
    full = stock(owner, rf.get("/"), mailoutbox)
    paths = {route: address(route, full.values_for(route)) for route in asked_routes()}
    public = [paths.pop(route) for route in asked_routes() if route.startswith(SIGNED_OUT)]
    found = [*faults(researcher, web, paths.values(), "dark"), *faults(new_page(), Client(), public, "light")]
    assert not found, "\n".join(found)


def test_every_page_of_an_empty_study(researcher, web, study):
    paths = [address(r, {"study_id": study.pk}) for r in asked_routes() if PARAMETER.findall(r) == ["study_id"]]
    found = list(faults(researcher, web, paths, "light"))
    assert not found, "\n".join(found)


def test_the_menu_opens_on_a_phone_and_shows_whole_on_a_laptop(researcher, study):
    researcher.set_viewport_size(PHONE)
    researcher.goto(f"/studies/{study.pk}/")
    last = researcher.get_by_role("navigation", name="Study").get_by_role("link", name="Archive")
    expect(last).to_be_hidden()
    researcher.get_by_role("button", name="Menu").click()
    last.click()
    expect(researcher.get_by_role("heading", name="Archive")).to_be_visible()
    researcher.get_by_role("button", name="Menu").click()
    researcher.set_viewport_size({"width": 1280, "height": 720})
    expect(researcher.locator(":popover-open")).to_have_count(0)
    expect(last).to_be_in_viewport(ratio=1)

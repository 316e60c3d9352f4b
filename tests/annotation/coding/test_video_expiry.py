"""A coder's right to videos ends when they fall silent, and comes back when they do."""

from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from annotation.coding.places import HOLD
from annotation.models import Coder, Trial
from tests.coder_client import CoderClient
from tests.coder_page import await_form, await_screen, begin, carry_on

PRACTICE = [{"clip": "secret-name-0", "label": "anger"}]


def fall_silent():
    Coder.objects.update(seen_at=F("seen_at") - HOLD * 1.1)


def test_videos_expire_until_the_next_sync(open_round, django_assert_num_queries):
    coder = CoderClient(open_round(practice=PRACTICE))

    def statuses():
        return [coder.video(1).status_code, coder.client.get(reverse("coding-practice", args=[1])).status_code]

    coder.sync()
    fall_silent()
    assert statuses() == [409, 409]
    coder.sync()
    assert statuses() == [200, 200]
    with django_assert_num_queries(1):
        coder.video(1)
    Coder.objects.update(withdrawn_at=timezone.now())
    assert statuses() == [404, 404]


def test_a_coder_who_paused_gets_the_video_with_no_failure(open_round, new_page):
    page = new_page()
    begin(page, open_round(practice=PRACTICE).link)
    await_screen(page, "practice")
    fall_silent()
    with page.expect_response(lambda response: response.status == 409):
        carry_on(page, "practice")
    assert await_form(page) == "practice:1"
    assert not Trial.objects.filter(failures__gt=0).exists()

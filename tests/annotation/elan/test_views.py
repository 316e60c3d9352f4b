from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotation.models import Layer, Segment
from annotation.segments.services import layer_create
from annotation.segments.spans import Span
from tests.recordings import small_recording

TIERS = b"tier,begin,end,label\nface,0.5,1,<i>smile\nhand,1,9,wave\nface,2,3,frown\n"


def test_a_refused_file_changes_nothing_and_a_good_one_adds_a_layer(study, api):
    recording = small_recording(study)
    layer_create(recording, Layer.Kind.FINAL, "Final set", [Span(0, 1)])
    before = list(Segment.objects.values())

    def send(**choices):
        address = f"/api/studies/{study.pk}/recordings/{recording.pk}/layers/import/"
        return api.post(address, {"file": SimpleUploadedFile("cuts.csv", TIERS), **choices})

    assert "Choose the tier" in send().json()["detail"]
    assert send(tier="hand").json()["problems"][0]["row"] == 3
    assert recording.layers.count() == 1
    made = send(tier="face").json()
    assert (made["name"], made["segment_count"]) == ("face (cuts.csv)", 2)
    assert list(Segment.objects.exclude(layer=made["id"]).values()) == before


def test_the_page_asks_for_the_tier_and_keeps_the_file(study, researcher):
    recording = small_recording(study)
    researcher.goto(f"/studies/{study.pk}/recordings/{recording.pk}/")
    researcher.get_by_label("File of segments").set_input_files(
        {"name": "cuts.csv", "mimeType": "text/csv", "buffer": TIERS}
    )
    send, tier = researcher.get_by_role("button", name="Import segments"), researcher.get_by_label("Which tier")
    send.click()
    tier.select_option("hand")
    send.click()
    expect(researcher.locator("#import-question")).to_contain_text("cuts.csv, row 3")
    send.click()
    tier.select_option("face")
    send.click()
    expect(researcher.get_by_text("Imported 2 segments")).to_be_visible()
    with researcher.expect_download() as download:
        researcher.get_by_role("link", name="Download as .eaf").click()
    assert b"&lt;i&gt;smile" in download.value.path().read_bytes()

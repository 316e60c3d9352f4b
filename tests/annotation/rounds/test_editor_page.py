import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Clip
from annotation.services.recruitment import invitations_create
from annotation.services.rounds import round_create
from tests.coder_client import CoderClient


@pytest.fixture
def editor(researcher, study, clips):
    researcher.goto(reverse("round-new", args=[study.pk]))
    return researcher


def preview(page):
    return page.frame_locator("iframe:not([inert])")


def unfold(page, group):
    page.locator("summary", has_text=group).first.click()


def add_row(page, noun):
    button = page.get_by_role("button", name=f"Add a {noun}")
    button.click()
    return button.locator("..").get_by_role("listitem").last


def test_the_preview_follows_typing_keeps_the_focus_and_stores_nothing(editor, study):
    consent = editor.get_by_label("Consent", exact=True)
    consent.fill("Ich <b>willige</b>")
    expect(preview(editor).get_by_text("Ich <b>willige</b>")).to_be_visible()
    editor.keyboard.type(" ein")
    expect(preview(editor).get_by_text("</b> ein")).to_be_visible()
    preview(editor).get_by_role("button", name="I agree").press("Enter")
    expect(editor.get_by_label("Screen", exact=True)).to_have_value("instructions")

    unfold(editor, "Labels")
    row = add_row(editor, "label")
    row.get_by_label("Stored as").fill("fear")
    expect(editor.locator("#preview-problem")).to_contain_text("there twice")
    row.get_by_label("Stored as").fill("awe")
    expect(preview(editor).get_by_text("awe")).to_be_visible()
    expect(editor.locator("#added")).to_contain_text("“awe”")
    editor.get_by_label("Device", exact=True).select_option("phone")
    assert preview(editor).locator("html").evaluate("() => innerWidth") == 360
    editor.get_by_label("Screen", exact=True).select_option("done")
    expect(preview(editor).get_by_text("all your answers are saved")).to_be_visible()
    study.refresh_from_db()
    assert ("awe" in study.labels, study.rounds.count(), study.coders.count()) == (False, 0, 0)


def test_a_preset_is_changed_refused_and_then_saved_as_typed(editor, study):
    editor.get_by_role("link", name="Crowd").click()
    for group in ("Labels", "Ratings", "About the coder", "Practice", "Language"):
        unfold(editor, group)
    editor.get_by_role("button", name="Remove this label").first.click()
    editor.get_by_role("button", name="Move this label down").first.click()
    editor.get_by_label("Coders read").first.fill("überrascht")
    scale = add_row(editor, "scale")
    scale.get_by_label("Column name").fill("Intensity")
    scale.get_by_label("Question").fill("How strong?")
    question = add_row(editor, "question")
    question.get_by_label("Column name").fill("hand")
    question.get_by_label("Question", exact=True).fill("Which hand?")
    question.get_by_label("Answered with").select_option("choice")
    question.get_by_label("Choices").fill("left\nright")
    add_row(editor, "question")  # left empty
    practice = add_row(editor, "practice clip")
    practice.get_by_label("Clip", exact=True).fill("b")
    expect(editor.locator("#clip-names option")).to_have_count(1)
    practice.get_by_label("Right label").fill("confused")
    editor.get_by_label("I agree", exact=True).fill("Einverstanden")
    assert not Axe().run(editor, options={"iframes": False}).violations_count

    editor.get_by_role("button", name="Make the round").click()
    expect(editor.get_by_role("alert")).to_contain_text("The right label for “b”")
    unfold(editor, "Practice")
    editor.get_by_label("Right label").fill("bored")
    editor.get_by_role("button", name="Make the round").click()
    expect(editor.get_by_role("button", name="Open the round")).to_be_visible()
    protocol = study.rounds.get().protocol
    assert [label["text"] for label in protocol["labels"]][:3] == ["überrascht", "interested", "happy"]
    assert [scale["name"] for scale in protocol["scales"]] == ["confidence", "intensity"]
    assert [question["choices"] for question in protocol["questions"]] == [["left", "right"]]
    assert protocol["practice"] == [{"clip": "b", "label": "bored", "feedback": ""}]
    assert (protocol["quota"], protocol["words"]) == (9, {"agree": "Einverstanden"})


def test_saving_an_untouched_form_changes_nothing(researcher, study):
    Clip.objects.bulk_create(Clip(study=study, name=f"c{n}", key=f"c{n}", video="v.mp4") for n in range(100))
    round_ = round_create(
        study,
        name="Main",
        preset="crowd",
        selection=[{"column": "clip", "values": ["c1", "c2"]}],
        questions=[{"name": "hand", "text": "Hand?", "kind": "choice", "choices": ["left", "right"]}],
        practice=[{"clip": "c3", "label": "bored", "feedback": "Two\nlines"}],
        words={"agree": "Ja"},
    )
    researcher.goto(reverse("round-edit", args=[study.pk, round_.pk]))
    researcher.get_by_role("button", name="Save").click()
    expect(researcher.get_by_role("button", name="Open the round")).to_be_visible()
    assert study.rounds.values_list("protocol", "selection").get() == (round_.protocol, round_.selection)


def test_an_edit_that_a_first_judgement_overtakes_can_become_a_new_round(researcher, study, running):
    researcher.goto(reverse("round-edit", args=[study.pk, running.pk]))
    researcher.get_by_label("Judgements a clip").fill("5")
    CoderClient(running).judge_all()
    researcher.get_by_role("button", name="Save").click()
    expect(researcher.get_by_role("alert")).to_contain_text("are fixed")
    researcher.get_by_role("button", name="Save as a new round").click()
    expect(researcher.get_by_role("heading", name="Main (copy 1)")).to_be_visible()
    assert [round_.protocol["quota"] for round_ in study.rounds.order_by("pk")] == [1, 5]


def test_an_invited_coder_who_had_only_joined_starts_again_under_the_edit(researcher, new_page, study, running):
    [invitation], coder = invitations_create(running, ["Expert 1"]), new_page()
    coder.goto(f"{reverse('coding', args=[running.code])}?invitation={invitation.secret}")
    coder.get_by_role("button", name="I agree").click()
    expect(coder.get_by_role("heading", name="What to do")).to_be_visible()
    researcher.goto(reverse("round-edit", args=[study.pk, running.pk]))
    researcher.get_by_label("Consent", exact=True).fill("The approved text")
    researcher.get_by_label("joined start again").check()
    researcher.get_by_role("button", name="Save").click()
    expect(researcher.get_by_text("Invitations used: 0 of 1")).to_be_visible()
    coder.reload()
    coder.get_by_role("button", name="I agree").click()
    expect(coder.get_by_role("heading", name="What to do")).to_be_visible()
    assert running.invitations.get().coder.consent_text == "The approved text"

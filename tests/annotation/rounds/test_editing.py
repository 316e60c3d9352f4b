from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse

from annotation.models import Clip, Role
from annotation.presets import PRESETS
from annotation.rounds.protocol import Protocol
from annotation.rounds.protocol_form import ProtocolForm
from annotation.rounds.serializers import ProtocolSerializer
from annotation.scheme import Scheme
from annotation.services.clips import clip_delete
from annotation.services.recruitment import invitations_create, recruitment_update
from annotation.services.rounds import round_copy, round_create, round_open, round_update
from annotation.services.studies import study_create
from foundation.errors import InputError
from tests.coder_client import CoderClient, event

CONFIDENCE_TO_5 = {"name": "confidence", "question": "Sure?", "low": 1, "high": 5}


def labels(*names):
    return [{"name": name, "text": name} for name in names]


def taken_in(round_):
    return sorted(round_.coverage.values_list("clip__name", flat=True))


def test_the_form_and_the_api_offer_every_setting():
    names = {setting.name for setting in fields(Protocol)}
    assert set(ProtocolSerializer().fields) == {*ProtocolForm.base_fields, "words"} == names


@pytest.mark.parametrize("key", PRESETS)
@pytest.mark.parametrize("escape", ["", "none of these"])
def test_any_preset_fits_any_study_which_gains_what_it_lacked(owner, key, escape):
    study = study_create(owner, name="Own", scheme=Scheme(["Fear", "awe"], escape))
    round_, scheme = round_create(study, name="Main", preset=key), PRESETS[key].scheme
    study.refresh_from_db()
    offered = [label["name"] for label in round_.protocol["labels"]]
    assert offered == [*("Fear" if name == "fear" else name for name in scheme.labels), escape or "other"]
    assert study.labels[:2] == ["Fear", "awe"]
    assert set(study.all_labels) == {"Fear", "awe", *offered}
    assert [scale["name"] for scale in study.scales] == [scale.name for scale in scheme.scales]
    assert round_.invitation_only == (key == "experts")


def test_a_scales_range_changes_only_while_no_other_round_uses_it(study):
    first = round_create(study, name="First")
    round_update(first, scales=[CONFIDENCE_TO_5])
    study.refresh_from_db()
    assert [scale["high"] for scale in study.scales] == [7, 5]
    with pytest.raises(InputError, match="must stay as 1 to 5"):
        round_create(study, name="Second", labels=labels("awe", "fear"), scales=[CONFIDENCE_TO_5 | {"high": 9}])
    study.refresh_from_db()
    assert "awe" not in study.labels


def test_a_judgement_fixes_all_but_the_name(running):
    coder = CoderClient(running)
    coder.sync(event("answer", coder.view()))
    for change in ({"quota": 2}, {"selection": [{"column": "clip", "values": ["a"]}]}):
        with pytest.raises(InputError, match="are fixed"):
            round_update(running, restart_coders=True, **change)
    round_update(running, name="Renamed", quota=1)
    assert (running.name, running.judgements.count(), coder.sync()["state"]) == ("Renamed", 1, "coding")


def test_coders_who_only_joined_start_again_once_that_is_confirmed(running):
    coder = CoderClient(running)
    trial = coder.view()
    invitations_create(running, ["Expert 1"])
    running.invitations.update(coder=coder.row)
    with pytest.raises(InputError, match="1 coder has joined"):
        round_update(running, quota=3)
    round_update(running, quota=3, restart_coders=True)
    assert coder.post(event("answer", trial)).status_code == 401
    assert list(running.coverage.values_list("quota", "taken")) == [(3, 0), (3, 0)]
    assert running.invitations.get().coder is None


@pytest.mark.parametrize("attempt", range(5))
def test_of_an_edit_and_a_first_answer_exactly_one_wins(transactional_db, running, attempt):
    coder, start = CoderClient(running), Barrier(2)
    answer = event("answer", coder.view())

    def race(action):
        start.wait()
        try:
            return action()
        except InputError:
            return None
        finally:
            connection.close()

    actions = [lambda: coder.post(answer), lambda: round_update(running, quota=3, restart_coders=True)]
    with ThreadPoolExecutor(2) as pool:
        reply, _ = pool.map(race, actions)
    running.refresh_from_db()
    assert (reply.status_code, running.judgements.count(), running.protocol["quota"]) in [(200, 1, 1), (401, 0, 3)]


def test_an_open_round_cannot_be_edited_down_to_no_clip(running):
    with pytest.raises(InputError, match="no clip"):
        round_update(running, selection=[{"column": "clip", "values": ["c"]}])
    assert taken_in(running) == ["a", "b"]


def test_a_copy_is_an_editable_draft_without_the_codes(running):
    recruitment_update(running, service="prolific", completion_code="C0DE")
    copy = round_copy(running)
    assert (copy.name, copy.state, copy.recruitment) == ("Main (copy 1)", "draft", {})
    assert copy.protocol == running.protocol
    assert copy.code != running.code
    assert round_copy(running, quota=4).name == "Main (copy 2)"


def test_practice_and_known_answer_clips_are_matched_set_aside_and_kept(study, clips):
    Clip.objects.create(study=study, name="d", video="stored.mp4")
    parts = {"practice": [{"clip": "A.mp4", "label": "Fear"}], "known_answers": [{"clip": "b", "label": "anger"}]}
    round_ = round_create(study, name="Main", **parts)
    round_open(round_)
    assert round_.protocol["practice"] == [{"clip": "a", "label": "fear", "feedback": ""}]
    assert (taken_in(round_), round_.clip_count) == (["d"], 1)
    for clip in clips[:2]:
        with pytest.raises(InputError, match="“Main” uses"):
            clip_delete(clip, by=None)


@pytest.mark.parametrize(
    ("clip", "label", "message"), [("z", "fear", "no clip “z”"), ("c", "fear", "no video"), ("a", "awe", "one of")]
)
def test_a_known_answer_that_cannot_work_is_refused(study, clips, clip, label, message):
    with pytest.raises(InputError, match=message):
        round_create(study, name="Main", known_answers=[{"clip": clip, "label": label}])


def test_deleting_a_clip_keeps_the_rounds_count(running, clips):
    for clip in clips[1:]:
        clip_delete(clip, by=None)
    running.refresh_from_db()
    assert running.clip_count == running.coverage.count() == 1


@pytest.mark.parametrize("column", ["cut", "2020", 'größe "x"'])
def test_a_round_takes_clips_by_any_column(study, column):
    for name, value, condition in [("a", "1", "posed"), ("b", "2", "posed"), ("c", "1", "felt"), ("d", "", "posed")]:
        Clip.objects.create(study=study, name=name, video="v.mp4", condition=condition, columns={column: value})
    selection = [{"column": column, "values": ["1"]}, {"column": "condition", "values": ["posed"]}]
    round_ = round_create(study, name="Main", selection=selection)
    round_open(round_)
    assert taken_in(round_) == ["a"]


def test_the_api_edits_and_copies(api, study, clips):
    address = reverse("api-rounds", args=[study.pk])
    selection = [{"column": "condition", "values": ["posed"]}]
    made = api.post(address, {"name": "Main", "preset": "crowd", "selection": selection}, format="json").json()
    address += f"{made['id']}/"
    assert api.patch(address, {"protocol": made["protocol"]}, format="json").json() == made
    assert api.patch(address, {"quota": 2}, format="json").status_code == 400
    changed = api.patch(address, {"protocol": {"quota": 2}}, format="json").json()
    assert changed["protocol"] == made["protocol"] | {"quota": 2}
    copy = api.post(f"{address}copy/").json()
    assert (copy["protocol"], copy["selection"]) == (changed["protocol"], selection)


def test_a_viewer_cannot_reach_the_editor(client, study, running, outsider):
    study.memberships.create(user=outsider, role=Role.VIEWER)
    client.force_login(outsider)
    assert client.get(reverse("round-edit", args=[study.pk, running.pk])).status_code == 403
    assert client.post(reverse("round-copy", args=[study.pk, running.pk])).status_code == 403
    assert client.post(reverse("round-preview", args=[study.pk])).status_code == 403


@pytest.mark.parametrize("rows", [[{"clip": 3}], [{"clip": "a"}], ["a"], None])
@pytest.mark.parametrize("name", ["practice", "known_answers"])
def test_a_malformed_clip_list_is_refused(study, clips, name, rows):
    with pytest.raises(InputError, match=name):
        round_create(study, name="Main", **{name: rows})


def test_a_selection_combines_columns_of_any_name(study, clips):
    Clip.objects.update(columns={"2020": "yes", 'a."b': "1"})
    Clip.objects.filter(name="b").update(columns={"2020": "no", 'a."b': "1"})
    selection = [{"column": "2020", "values": ["yes"]}, {"column": 'a."b', "values": ["1"]}]
    round_ = round_create(study, name="Main", selection=selection)
    round_open(round_)
    assert round_.coverage.get().clip.name == "a"

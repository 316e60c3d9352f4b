"""An archive is anyone's file. Whatever is wrong with it, the message says so and nothing is left behind."""

import io
import json
import random
import zipfile
from unittest import mock

import pytest

from affectbench.transfer import container, importing
from affectbench.transfer.models import StudyImport
from annotation.models import Clip, Judgement, Study
from foundation.errors import InputError
from tests.archives import ARCHIVE, forged, imported, members_of, rows_of, send, with_row
from tests.study_content import stored_files
from tests.uploading import zipped

pytestmark = pytest.mark.usefixtures("empty_storage")


def file_of(table, field):
    return next(row[field] for row in rows_of(members_of(), table) if row[field])


def tampered(path):
    members = members_of()
    return zipped(members | {path: members[path][::-1]})


def doubled(table):
    return forged({(path := f"tables/{table}.jsonl"): members_of()[path] * 2})


REFUSED = {
    "not a zip file": lambda: b"clip,label\n",
    "its end is missing": lambda: ARCHIVE.read_bytes()[:9000],
    "it has no manifest.json": lambda: zipped({"a.mp4": "x"}),
    "another program's": lambda: zipped({"manifest.json": '{"name": "An extension"}'}),
    "format version 99": lambda: zipped({"manifest.json": '{"format": "affectbench-study", "version": 99}'}),
    "one study at a time": lambda: zipped({f"{at}/{name}": data for at in "ab" for name, data in members_of().items()}),
    "scores.jsonl is missing": lambda: zipped({k: v for k, v in members_of().items() if "scores" not in k}),
    "judgements.jsonl does not match its checksum": lambda: tampered("tables/judgements.jsonl"),
    ".mp4 does not match its checksum": lambda: tampered(file_of("clips", "video")),
    "is not an MP4 video": lambda: forged({file_of("clips", "video"): b"#EXTM3U\nother.mp4\n"}),
    "is not a JPEG picture": lambda: forged({file_of("clips", "poster"): b"<svg onload='alert(1)'/>"}),
    "is not a file of frame scores": lambda: forged({file_of("output_uploads", "frames_file"): b'[0, ["a"], 0]\n'}),
    "does not list ../../secret_key": lambda: with_row("clips", 0, "video", "../../secret_key"),
    "does not list studies/1/a.jpg": lambda: with_row("recordings", 0, "thumbnails.sheets.0", "studies/1/a.jpg"),
    "does not list /outputs": lambda: with_row("output_uploads", 0, "files.0.file", "/outputs"),
    "also used as": lambda: with_row("clips", 1, "video", file_of("clips", "poster")),
    "judgements.jsonl, row 3: It refers to id 999 of tables/clips": lambda: with_row("judgements", 2, "clip", 999),
    "id 998 of tables/clips": lambda: with_row("clips", 0, "parent", 998),
    "id 7 of tables/recordings": lambda: with_row("runs", -1, "summary.recording_frames", {"7": 0}),
    "unknown field `user`": lambda: with_row("log", 0, "user", 1),
    "unknown field `token_digest`": lambda: with_row("coders", 0, "token_digest", "0" * 64),
    "at `$.ratings": lambda: with_row("judgements", 0, "ratings.confidence", "high"),
    "no label “bliss”": lambda: with_row("judgements", 0, "label", "bliss"),
    "at `$.quota`": lambda: with_row("rounds", 1, "protocol.quota", "many"),
    "must start with https://": lambda: with_row("rounds", 1, "recruitment.completion_url", "javascript:alert(1)"),
    "at `$.duration_s`": lambda: with_row("recordings", 0, "duration_s", 1e12),
    "at `$.answered`": lambda: with_row("coders", 0, "answered", 2**40),
    "at `$.choices": lambda: with_row("column_mappings", 0, "choices.mapping", json.loads("[" * 50 + "]" * 50)),
    "U+0000": lambda: with_row("clips", 0, "columns.note", "a\0"),
    "begins at byte 3": lambda: with_row("scores", -1, "frames_offset", 3),
    "the same id": lambda: with_row("coders", 1, "id", 1),
    "stand for the same thing": lambda: doubled("judgements"),
    "exactly one study": lambda: doubled("study"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_archive_is_refused_whole(api, message):
    reply = send(api, REFUSED[message]())
    assert (reply["state"], reply["study"]) == ("failed", None)
    assert message in reply["job"]["outcome"]
    assert (Study.objects.count(), Clip.objects.count()) == (0, 0)
    assert stored_files("studies") | stored_files("imports") == set()


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("container.MAX_MEMBERS", "more than 5 files"),
        ("container.MAX_BYTES", "too much for its size"),
        ("container.MAX_MANIFEST_BYTES", "manifest is larger"),
        ("container.MAX_LINE_BYTES", "A row is longer"),
        ("reading.MAX_REFERENCED_ROWS", "at most 5 rows"),
    ],
)
def test_limits(api, limit, message):
    with mock.patch(f"affectbench.transfer.{limit}", 5), mock.patch.object(container, "CHUNK_BYTES", 64):
        assert message in send(api, ARCHIVE.read_bytes())["job"]["outcome"]


def test_damage_anywhere_in_the_zip_is_noticed_or_harmless(tmp_path):
    whole, rng, path = ARCHIVE.read_bytes(), random.Random(1), tmp_path / "study.zip"
    original = members_of()
    for _ in range(150):
        content = bytearray(whole)
        content[rng.randrange(rng.choice([0, len(whole) - 4000]), len(whole))] ^= 1 << rng.randrange(8)
        path.write_bytes(content)
        try:
            with container.archive_reader(path) as reader:
                read = {name: b"".join(reader.chunks(name)) for name in reader.manifest.contents}
        except InputError:
            continue
        assert read.items() <= original.items()


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_an_archive_that_was_zipped_again_imports(api, separator):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.mkdir("Kopie für später")
        archive.writestr("Kopie für später/.DS_Store", "x")
        for name, data in reversed(members_of().items()):
            archive.writestr(f"Kopie für später/{name}".replace("/", separator), data)
            archive.writestr(f"__MACOSX/Kopie für später/._{name}", "x")
    assert imported(api, file.getvalue()).clips.count() == len(rows_of(members_of(), "clips"))


def test_an_import_that_was_killed_stays_hidden_and_runs_again_once(api, owner):
    def die(done):
        if Judgement.objects.exists():
            raise KeyboardInterrupt

    with (
        mock.patch.object(importing, "study_purge"),  # a killed process tidies nothing
        mock.patch.object(importing, "import_remove"),
        pytest.raises(KeyboardInterrupt),
    ):
        importing.import_path(owner, ARCHIVE, die)
    half = Study.objects.get()
    assert stored_files(half.scope)
    assert api.get("/api/studies/").json()["results"] == []

    study = importing.import_path(owner, ARCHIVE, lambda done: None)
    assert (list(Study.objects.all()), stored_files(half.scope), StudyImport.objects.count()) == ([study], set(), 0)
    assert Judgement.objects.count() == len(rows_of(members_of(), "judgements"))


def test_a_finished_import_is_not_repeated_and_is_its_owner_s_alone(api, client, outsider):
    study, incoming = imported(api), StudyImport.objects.get()
    importing.import_run(incoming.pk, lambda done: None)
    client.force_login(outsider)
    assert client.get(f"/api/imports/{incoming.pk}/").status_code == 404
    assert client.post(f"/imports/{incoming.pk}/dismiss/").status_code == 404
    assert api.delete(f"/api/imports/{incoming.pk}/").status_code == 204
    assert (list(Study.objects.all()), stored_files(incoming.folder)) == ([study], set())


@pytest.mark.django_db(transaction=True)
def test_an_import_can_be_cancelled_midway(api):
    api.post("/api/imports/", {"files": io.BytesIO(ARCHIVE.read_bytes())})
    incoming, scopes = StudyImport.objects.get(), []

    def cancel(done):
        if Clip.objects.exists():
            scopes.append(Study.objects.get().scope)
            api.delete(f"/api/imports/{incoming.pk}/")

    with pytest.raises(Study.DoesNotExist):
        importing.import_run(incoming.pk, cancel)
    assert (Study.objects.count(), stored_files(scopes[0]), stored_files(incoming.folder)) == (0, set(), set())

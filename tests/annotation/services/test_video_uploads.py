import pytest
from django.core.files.storage import default_storage

from annotation.video import encode_frames
from foundation.models import Job
from tests.uploading import body, upload, zipped

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    def plain(shade):
        frames = [bytes([shade]) * 32 * 32 * 3] * 5
        folder = tmp_path_factory.mktemp("video")
        return encode_frames(frames, folder, size=(32, 32), frame_rate=25, duration_s=0.2).video.read_bytes()

    return plain(0), plain(200)


def test_a_zip_with_its_table_and_one_bad_file(api, study, videos):
    files = {
        "day1/A.mp4": videos[0],
        "day1/bad.mp4": "text",
        "b.mp4": videos[1],
        "clips.csv": "clip,emotion\na.MP4,fear",
    }
    upload(api, study, "clips", {"all.zip": zipped(files)})
    clips = api.get(f"/api/studies/{study.pk}/clips/").json()["results"]
    assert sorted((clip["name"].lower()[0], clip["emotion"], clip["has_video"]) for clip in clips) == [
        ("a", "fear", True),
        ("b", "", True),
    ]
    assert Job.objects.get(state="failed").outcome.startswith("all.zip/day1/bad.mp4: ")
    assert b"ftyp" in body(api.get(f"/api/studies/{study.pk}/clips/{clips[0]['id']}/video.mp4"))


def test_a_refused_file_is_kept_until_dismissed(api, study, videos):
    _, bad = upload(api, study, "clips", {"a.mp4": videos[0], "bad.mp4": "text"})
    kept = set(default_storage.listdir(f"{study.scope}/uploads")[1])
    failed = study.uploads.get().file
    api.delete(f"/api/studies/{study.pk}/jobs/{bad['id']}/")
    assert failed.rpartition("/")[2] in kept
    assert not default_storage.exists(failed)


def test_a_video_is_never_replaced_silently(api, study, videos):
    upload(api, study, "clips", {"a.mp4": videos[0]})
    stored = study.clips.get().video
    same, other = upload(api, study, "clips", {"a.mp4": videos[0], "A.avi": videos[1]})
    assert (same["state"], other["state"]) == ("done", "failed")
    assert "already has a different video" in other["outcome"]
    assert study.clips.get().video == stored


def test_a_clip_is_deleted_with_its_files_but_never_with_judgements(api, study, videos):
    upload(api, study, "clips", {"a.mp4": videos[0], "b.mp4": videos[1]})
    upload(api, study, "judgements", {"j.csv": "clip,coder,label\nb,p,fear"})
    free, judged = study.clips.order_by("name")
    assert api.delete(f"/api/studies/{study.pk}/clips/{judged.pk}/").status_code == 400
    assert api.delete(f"/api/studies/{study.pk}/clips/{free.pk}/").status_code == 204
    assert [default_storage.exists(clip.video) for clip in (free, judged)] == [False, True]

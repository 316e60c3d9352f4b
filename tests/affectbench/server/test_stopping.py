import httpx
import psutil

from benchmarks.processes import has_ended, wait_until
from tests.installation import serving


def test_the_server_stops_in_the_middle_of_a_conversion_and_leaves_no_process(tmp_path):
    endless, begun = tmp_path / "ffmpeg", tmp_path / "begun"
    endless.write_text(f"#!/bin/sh\ntouch {begun}\nexec sleep 600\n")
    endless.chmod(0o700)
    with (
        serving(tmp_path, "--workers", 1, IMAGEIO_FFMPEG_EXE=str(endless), TMPDIR=str(tmp_path)) as server,
        httpx.Client(base_url=server.url, timeout=60) as client,
    ):
        client.get(server.sign_in_link)
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        client.post("/api/studies/", json={"name": "Pilot"})
        client.post("/api/studies/1/clips/upload/", files={"files": ("a.avi", b"a video")}).raise_for_status()
        wait_until(lambda: client.get("/readyz").status_code == 200, "readiness")
        wait_until(begun.exists, "the conversion")
        children = psutil.Process(server.process.pid).children(recursive=True)
        server.process.terminate()
        wait_until(lambda: all(map(has_ended, children)), "every child to end")
        assert server.process.wait(60) == 0

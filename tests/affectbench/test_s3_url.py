import pytest

from affectbench.s3_url import s3_options


@pytest.mark.parametrize("secret", ["a/b+c@d", "a%2Fb%2Bc%40d"])
def test_a_secret_is_read_as_pasted_or_escaped(secret):
    assert s3_options(f"https://KEY:{secret}@s3.example.org:9000/faces/lab/1/?region=eu-west-2") == {
        "endpoint_url": "https://s3.example.org:9000",
        "access_key": "KEY",
        "secret_key": "a/b+c@d",
        "bucket_name": "faces",
        "location": "lab/1",
        "region_name": "eu-west-2",
    }


@pytest.mark.parametrize("url", ["", "https://s3.example.org/faces", "https://key:secret@s3.example.org"])
def test_keys_and_a_bucket_are_required(url):
    assert s3_options(url) == {}

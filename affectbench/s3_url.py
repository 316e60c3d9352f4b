import re
from urllib.parse import unquote

# Not urlsplit: secret keys often hold a slash, and are pasted as they are.
S3_URL = re.compile(
    r"(?P<scheme>https?://)(?P<access_key>[^:/]+):(?P<secret_key>.+)@(?P<host>[^/@]+)/(?P<bucket_name>[\w.-]+)"
    r"(/(?P<location>[\w./-]*?))?/?(\?region=(?P<region_name>[\w-]+))?"
)


def s3_options(url: str) -> dict[str, str]:
    """django-storages' options for `https://KEY:SECRET@HOST/BUCKET[/FOLDER][?region=NAME]`. Empty for anything else."""
    match = S3_URL.fullmatch(url)
    if not match:
        return {}
    options = {name: unquote(value) for name, value in match.groupdict().items() if value}
    return {"endpoint_url": options.pop("scheme") + options.pop("host"), "region_name": "us-east-1", **options}

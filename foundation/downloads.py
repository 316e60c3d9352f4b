"""Responses that a browser saves as a file."""

from django.utils.http import content_disposition_header

CSV = "text/csv; charset=utf-8"


def attachment(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": str(content_disposition_header(True, file_name))}

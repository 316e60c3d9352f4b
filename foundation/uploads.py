"""Files in a request, from the upload script and from the API alike."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponseBase, JsonResponse

from foundation.errors import InputError

NamedFile = tuple[str, UploadedFile]
MAX_PATH_LENGTH = 500


def named_files(request: HttpRequest) -> list[NamedFile]:
    """Each of `files` with its name: its entry of `paths` where those are given, since Django drops folders."""
    files = request.FILES.getlist("files")
    names = request.POST.getlist("paths") or [str(file.name) for file in files]
    if not files or len(names) != len(files):
        raise InputError("Send one or more files as `files`, and either no `paths` or one for each.")
    if any(not 0 < len(name) <= MAX_PATH_LENGTH or "\0" in name for name in names):
        raise InputError(f"A file's path must be text of 1 to {MAX_PATH_LENGTH} characters.")
    return list(zip(names, files, strict=True))


def refuses_as_json(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """For views that a script calls: it shows `detail`."""

    @wraps(view)
    def wrapped(*arguments: Any, **keywords: Any) -> HttpResponseBase:
        try:
            return view(*arguments, **keywords)
        except InputError as error:
            return JsonResponse({"detail": str(error)}, status=400)

    return wrapped

"""An empty list, which is how several vendors say that an image has no face. It does not show whose reply it is."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from evaluation.vendors.base import Format, Frames, Upload
from evaluation.vendors.json_faces import spread
from evaluation.vendors.json_replies import Replies
from evaluation.vendors.summary import Understanding
from foundation.errors import InputError
from foundation.tables import listed


def _read(upload: Upload) -> Iterator[Frames]:
    replies = Replies(upload.classifier_name(names_clips=False), "probability", bool, bool, bool)
    return (replace(frames, scale=None) for frames in replies.read(upload))


FORMAT = Format("empty reply", frozenset(), lambda upload: not spread(upload.documents), _read, is_json=True)


class Owners:
    """An empty reply is that classifier's which has files in its folder, or else the only one's."""

    def __init__(self, classifiers: Iterable[Understanding]) -> None:
        self._folders = {understood.name: set(map(_folder, understood.files)) for understood in classifiers}

    def assigned(self, upload: Upload) -> Upload:
        if upload.options.classifier or not self._folders:
            return upload
        file = str(upload.source.name)
        names = [name for name, folders in self._folders.items() if _folder(file) in folders] or list(self._folders)
        if len(names) > 1:
            message = f"This empty reply could be from {listed(names)}. Give each classifier a folder of its own."
            raise InputError(message, file=file)
        return replace(upload, options=replace(upload.options, classifier=names[0]))


def _folder(file: str) -> str:
    return file.rpartition("/")[0]

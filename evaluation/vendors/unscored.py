"""Files that facial analysis tools write, and that hold no emotion scores."""

from collections.abc import Iterator

from evaluation.vendors.base import Frames
from evaluation.vendors.exports import Export, table_format


def cause(export: Export) -> str | None:
    if export.has("videotime", "dominantexpression") or export.above("Video analysis state log"):
        return "This is a FaceReader state log, which has no emotion scores. Export the detailed log."
    if export.above("Video analysis detailed log"):
        return "This FaceReader log has no emotion scores. Export it with the facial expressions."
    if export.has("success") and export.column("AU01_r", "AU01_c", "gaze_0_x", "pose_Tx") and not _is_labelled(export):
        return "This is an OpenFace 2 file: it has action units but no emotion scores. Use a classifier of emotions."
    if export.has("imagepath", "faceid", "emotion") and _has_unexplained_numbers(export):
        return (
            "This looks like OpenFace 3, which has a numbered label for each face and no scores. "
            "Choose its preset (`--preset openface3` on the command line), or say what each number means."
        )
    return None


def _has_unexplained_numbers(export: Export) -> bool:
    options, labels = export.upload.options, export.table.sample_of(export.column("emotion") or "")
    if options.preset or options.label_map or export.score_columns(export.table.columns):
        return False
    return bool(labels) and all(label.isdigit() and not export.upload.label_map.is_emotion(label) for label in labels)


def _is_labelled(export: Export) -> bool:
    """Someone has added the outputs of their own classifier."""
    has_label = export.chosen("label") or export.column("label", "emotion", "prediction")
    return bool(has_label or export.score_columns(export.table.columns))


def refuse(export: Export) -> Iterator[Frames]:
    raise export.refusal(cause(export) or "")


FORMAT = table_format("no scores", "au01r au01c", lambda export: bool(cause(export)), refuse)

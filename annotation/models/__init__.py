from annotation.models.clips import Clip
from annotation.models.coders import Coder, FormerToken
from annotation.models.invitations import Invitation
from annotation.models.judgements import Judgement
from annotation.models.log import LogEntry
from annotation.models.mappings import ColumnMapping
from annotation.models.quality import CoderQuality, QualityCheck
from annotation.models.recording_uploads import RecordingChunk, RecordingUpload
from annotation.models.recordings import Layer, Recording, Segment
from annotation.models.rounds import Round
from annotation.models.self_reports import SelfReport, Subject
from annotation.models.studies import MemberInvitation, Membership, Role, Study
from annotation.models.trials import Coverage, Trial
from annotation.models.uploads import Upload

__all__ = [
    "Clip",
    "Coder",
    "CoderQuality",
    "ColumnMapping",
    "Coverage",
    "FormerToken",
    "Invitation",
    "Judgement",
    "Layer",
    "LogEntry",
    "MemberInvitation",
    "Membership",
    "QualityCheck",
    "Recording",
    "RecordingChunk",
    "RecordingUpload",
    "Role",
    "Round",
    "Segment",
    "SelfReport",
    "Study",
    "Subject",
    "Trial",
    "Upload",
]

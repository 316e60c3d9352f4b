"""Taking in an archive: all of it, or nothing."""

from collections.abc import Sequence
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from affectbench.transfer.container import Manifest, archive_reader
from affectbench.transfer.models import KEPT_FOR, StudyImport
from affectbench.transfer.reading import Filling, study_fields
from annotation.models import LogEntry, Role, Study
from annotation.services.deletion import purge_schedule, study_purge
from annotation.services.log import log
from foundation.errors import InputError
from foundation.jobs import VIDEO, Progress, enqueue, enqueue_later
from foundation.models import Job, User
from foundation.storage import discard_folder, local_path, store
from foundation.uploads import NamedFile

MAX_WAITING = 3
MEMBERS_NAMED = 50
DROPPED = "This archive was not kept. Send it again."


def imports_of(user: User) -> QuerySet[StudyImport]:
    return StudyImport.objects.filter(user=user).exclude(job=None).select_related("job", "study")


def import_upload(user: User, files: Sequence[NamedFile]) -> StudyImport:
    (name, content), *more = files
    if more:
        raise InputError("Send one archive, as a zip file. If it was unzipped, zip its folder again.")
    if imports_of(user).filter(job__state__in=Job.UNFINISHED).count() >= MAX_WAITING:
        raise InputError(f"{MAX_WAITING} of your imports are waiting already. Try again when they are done.")
    incoming = _begin(user, name)
    try:
        incoming.file = store(incoming.folder, content, ".zip")
        with transaction.atomic():
            arguments, scope = {"import_id": incoming.pk}, incoming.folder
            incoming.job = enqueue("transfer.import", arguments, scope=scope, title="Importing a study", queue=VIDEO)
            incoming.save()
    except BaseException:
        import_remove(incoming)
        raise
    return incoming


def import_run(import_id: int, progress: Progress) -> None:
    """The archive is kept only for as long as another attempt could succeed."""
    if not (incoming := StudyImport.objects.filter(pk=import_id).first()):
        return
    if not incoming.finished:
        if not incoming.file:
            raise InputError(DROPPED)
        try:
            with local_path(incoming.file) as path:
                _take_in(incoming, path, progress)
        except InputError:
            _drop_file(incoming)
            raise
    _drop_file(incoming)


def import_path(user: User, path: Path, progress: Progress) -> Study:
    """For the command. It first clears away what a killed import of the same file left."""
    name = str(path.resolve())[-500:]
    for killed in StudyImport.objects.filter(name=name, job=None, finished=False):
        import_remove(killed)
    incoming = _begin(user, name)
    try:
        return _take_in(incoming, path, progress)
    finally:
        import_remove(incoming)


def import_remove(incoming: StudyImport) -> None:
    """Forget it, and give it up if it is unfinished. A finished import's study stays."""
    _drop_file(incoming)
    _abandon_study(incoming)
    with transaction.atomic():
        StudyImport.objects.filter(pk=incoming.pk).delete()
        Job.objects.filter(pk=incoming.job_id or 0).delete()


@transaction.atomic
def _begin(user: User, name: str) -> StudyImport:
    incoming = StudyImport.objects.create(user=user, name=name)
    enqueue_later("transfer.expire_import", {"import_id": incoming.pk}, title="Removing an old import", after=KEPT_FOR)
    return incoming


def _take_in(incoming: StudyImport, path: Path, progress: Progress) -> Study:
    _abandon_study(incoming)
    unfinished = StudyImport.objects.filter(pk=incoming.pk, finished=False)
    with archive_reader(path) as reader:
        fields = study_fields(reader)
        with transaction.atomic():
            study = Study.objects.create(**fields)
            Study.objects.filter(pk=study.pk).update(created_at=fields["created_at"])
            if not unfinished.filter(study=None).update(study=study):
                raise Study.DoesNotExist
        try:
            Filling(reader, study, progress).fill()
            with transaction.atomic():
                # An attempt that was taken for dead, or given up, finds that the study is no longer the import's.
                if incoming.user is None or not unfinished.filter(study=study).update(finished=True):
                    raise Study.DoesNotExist
                study.memberships.create(user=incoming.user, role=Role.OWNER)
                log(study, incoming.user, LogEntry.Action.IMPORTED, _origin(reader.manifest))
        except BaseException as error:
            if not study.memberships.exists():  # a commit can go through and still report an error
                superseded = not unfinished.filter(study=study).exists()
                study_purge(study.pk)
                if superseded:  # the error is only that its rows were pulled away
                    raise Study.DoesNotExist from error
            raise
    return study


def _abandon_study(incoming: StudyImport) -> None:
    """What an earlier attempt left. Once it is unlinked that attempt cannot finish, and a job sees that it goes."""
    with transaction.atomic():
        held = StudyImport.objects.select_for_update().filter(pk=incoming.pk, finished=False).first()
        if held is None or held.study_id is None:
            return
        StudyImport.objects.filter(pk=held.pk).update(study=None)
        purge_schedule(held.study_id)
    study_purge(held.study_id)


def _drop_file(incoming: StudyImport) -> None:
    StudyImport.objects.filter(pk=incoming.pk).update(file="")
    discard_folder(incoming.folder)


def _origin(manifest: Manifest) -> str:
    named = list(manifest.members.items())[:MEMBERS_NAMED]
    members = ", ".join(f"{name[:150]} ({role[:10]})" for name, role in named).replace("\0", "")
    return f"This study, from an archive of {manifest.made_at:%d %b %Y}. Its members were: {members or 'none'}."

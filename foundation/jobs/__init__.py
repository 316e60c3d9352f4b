"""Background work.

Define a kind of work in an app's `tasks.py`, and enqueue it by name in the transaction that needs it:

    @job_task("annotation.convert_video")
    def convert_video(progress: Progress, *, upload_id: int) -> str:
        return "What was done."

    enqueue("annotation.convert_video", {"upload_id": 1}, scope=study.scope, title="Converting a.avi", queue=VIDEO)

A job may run again after a crash, so each task is idempotent and tolerates deleted rows.
"""

from foundation.jobs.queue import DEFAULT, QUEUES, REPORTS, VIDEO, enqueue, enqueue_later, job_conclude, job_retry
from foundation.jobs.running import Progress, job_interrupted, job_task, run_pending

__all__ = [
    "DEFAULT",
    "QUEUES",
    "REPORTS",
    "VIDEO",
    "Progress",
    "enqueue",
    "enqueue_later",
    "job_conclude",
    "job_interrupted",
    "job_retry",
    "job_task",
    "run_pending",
]

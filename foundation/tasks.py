from foundation.accounts.mail import SEND_RESET, reset_send
from foundation.jobs import Progress, job_task


@job_task(SEND_RESET)
def send_reset(progress: Progress, *, user_ids: list[int]) -> None:
    reset_send(user_ids)

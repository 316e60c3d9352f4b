from django.apps import AppConfig
from django.db.models.signals import pre_delete

from annotation.signals import coder_erased


class TransferConfig(AppConfig):
    name = "affectbench.transfer"

    def ready(self) -> None:
        from affectbench.transfer.erasure import archive_erase, archive_erase_with

        coder_erased.connect(archive_erase)
        for model in ("Clip", "Recording", "Round", "Subject"):
            pre_delete.connect(archive_erase_with, sender=f"annotation.{model}")

"""The `affectbench` command. Each subcommand imports its heavy libraries when it runs, so `--help` is instant."""

import pkgutil
from importlib import import_module
from typing import Any

import click

from foundation.errors import InputError


class Commands(click.Group):
    """Every public module of this package holds one subcommand, named `command`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"{__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="affectbench")
def main() -> None:
    """Code facial expressions in the browser, and benchmark automatic classifiers against people."""

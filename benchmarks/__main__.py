import json
from importlib import import_module

import click

NAMES = (
    "archive",
    "bootstrap",
    "coverage",
    "browser",
    "coding",
    "tables",
    "conversion",
    "crowd",
    "scale",
    "outputs",
    "cutting",
    "editor",
    "faults",
    "features",
)


@click.command()
@click.argument("name", type=click.Choice(NAMES))
@click.option("--quick", is_flag=True, help="A small run, which ends within 40 seconds.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON object.")
@click.option("--embedded", is_flag=True, help="Use SQLite even where PostgreSQL is installed.")
def main(name: str, quick: bool, as_json: bool, embedded: bool) -> None:
    """Run the benchmark NAME."""
    benchmark = import_module(f"benchmarks.{name}")
    figures = {"data": "simulated"} | benchmark.run(quick=quick, embedded=embedded)
    click.echo(json.dumps(figures) if as_json else getattr(benchmark, "as_text", _as_lines)(figures))


def _as_lines(figures: dict[str, object]) -> str:
    return "\n".join(f"{key:<44}{value}" for key, value in figures.items())


main()

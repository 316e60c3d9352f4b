import click


def meanings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str | None]:
    """Nothing after the sign means "none"."""
    if wrong := [text for text in given if "=" not in text]:
        raise click.BadParameter(f"Write “{wrong[0]}” as {option.metavar}.")
    return {name.strip(): value.strip() or None for name, _, value in (text.partition("=") for text in given)}

from django import template

from evaluation.figures.theme import IN_THE_DARK

register = template.Library()


@register.filter
def in_light_and_dark(colour: str) -> str:
    return f"light-dark({colour}, {IN_THE_DARK.get(colour, colour)})"

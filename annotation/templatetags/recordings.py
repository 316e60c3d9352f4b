from django import template

register = template.Library()


@register.filter
def clock(seconds: float) -> str:
    """`0:40`, or `1:02:05` from an hour on."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"

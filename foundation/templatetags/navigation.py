from django import template
from django.conf import settings
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: RequestContext, text: str, name: str, *arguments: object, exact: bool = False) -> str:
    """A link that is marked as current on its own page and, unless `exact`, on the pages below it.

    A page can hand its choices on to others with `nav_queries`: a query string for each URL name.
    """
    address = reverse(name, args=arguments)
    current = context.request.path == address if exact else context.request.path.startswith(address)
    if query := (context.get("nav_queries") or {}).get(name):
        address += f"?{query}"
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, "page" if current else "false", text)


@register.simple_tag
def public_url() -> str:
    return str(settings.PUBLIC_URL)

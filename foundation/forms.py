from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from foundation.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, which keeps what the user typed."""
    try:
        yield
    except InputError as error:
        for line in str(error).splitlines():
            form.add_error(None, line)


@contextmanager
def refusals_shown(request: HttpRequest) -> Iterator[None]:
    """For an action without a form: show a service's refusal at the top of the next page."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))

"""Who may do what with a study. Every page and endpoint below a study goes through `membership_of`."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.status import is_success

from annotation.models import Membership, Role, Study
from annotation.services.log import log_download, log_reading
from foundation.accounts.acting import acting_user

View = Callable[..., HttpResponseBase]


def membership_of(request: HttpRequest, study_id: int, *, read: Role, write: Role) -> Membership:
    """To an outsider a study does not exist; a member with too low a role is refused."""
    membership = get_object_or_404(Membership.objects.select_related("study"), study__pk=study_id, user=request.user.pk)
    needed = read if request.method in SAFE_METHODS else write
    if membership.role < needed:
        raise PermissionDenied(f"This needs the {needed.label.lower()} role in this study.")
    return membership


def study_view(read: Role = Role.VIEWER, write: Role = Role.EDITOR) -> Callable[[View], View]:
    """Turn a page's `study_id` into its `study`. Templates can ask for `request.can_edit` and `request.is_owner`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, study_id: int, **arguments: Any) -> HttpResponseBase:
            vars(request).update(started_at=timezone.now())
            membership = membership_of(request, study_id, read=read, write=write)
            vars(request).update(can_edit=membership.role >= Role.EDITOR, is_owner=membership.role == Role.OWNER)
            response = view(request, membership.study, **arguments)
            log_download(membership.study, acting_user(request), response)
            return response

        vars(checked).update(read_role=read, write_role=write)
        return checked

    return decorate


# An endpoint below `/api/studies/<study_id>/`. A docstring here would describe every operation that has none.
class StudyAPIView(GenericAPIView[Any]):
    read_role = Role.VIEWER
    write_role = Role.EDITOR
    logged_as = ""  # what reading this takes out of the study, where that is people's answers or videos

    @cached_property
    def study(self) -> Study:
        return membership_of(self.request, self.kwargs["study_id"], read=self.read_role, write=self.write_role).study

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        _ = self.study  # refuses before any handler runs

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        if is_success(response.status_code) and request.method != "OPTIONS":
            log_download(self.study, acting_user(request), response)
            if self.logged_as and request.method == "GET":
                log_reading(self.study, acting_user(request), self.logged_as)
        return super().finalize_response(request, response, *args, **kwargs)

"""The page behind an invitation link. Only a POST uses the link up, since mail scanners open links."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.members.invitations import invitation_accept, invitation_with
from annotation.models import MemberInvitation
from foundation.accounts.forms import NewAccountForm
from foundation.accounts.services import user_build
from foundation.accounts.throttle import remember_browser
from foundation.accounts.views import email_change
from foundation.errors import InputError
from foundation.forms import refusals_shown
from foundation.models import User


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitation_with(secret)
    if invitation is None:
        return render(request, "members/closed.html", status=404)
    study, is_post = invitation.inviter.study, request.method == "POST"
    form = NewAccountForm(request.POST if is_post else None)
    with refusals_shown(request):
        if is_post and isinstance(request.user, User):
            invitation_accept(invitation, request.user)
            return redirect("study", study.pk)
        if form.is_valid():
            _join_with_new_account(request, invitation, form)
            return remember_browser(request, redirect("study", study.pk))
    is_member = study.memberships.filter(user=request.user.pk).exists()
    return render(request, "members/join.html", {"invitation": invitation, "form": form, "is_member": is_member})


def _join_with_new_account(request: HttpRequest, invitation: MemberInvitation, form: NewAccountForm) -> None:
    user = user_build(form.cleaned_data["username"], form.cleaned_data["password1"])
    invitation_accept(invitation, user)
    login(request, user)
    if email := form.cleaned_data.get("email"):
        try:
            email_change(request, email)
        except InputError as error:
            messages.error(request, f"You have joined, but your address is not set: do that under Account. {error}")

from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from foundation.accounts.services import api_token_create, sign_in_link_redeem
from foundation.models import User


class TokenForm(forms.Form):
    name = forms.CharField(label="What the token is for", max_length=100)


def signed_in(request: HttpRequest) -> User:
    """The user of a view that the middleware has already closed to strangers."""
    return cast(User, request.user)


@login_not_required
@require_GET
def sign_in_link(request: HttpRequest, secret: str) -> HttpResponse:
    if user := sign_in_link_redeem(secret):
        login(request, user)
    elif not request.user.is_authenticated:
        messages.error(request, "That sign-in link was already used, or has expired.")
        return redirect("sign-in")
    return redirect("studies")


def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    action = request.POST.get("action")
    password_form_class = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    password_form = password_form_class(user, request.POST if action == "password" else None)
    password_form.fields["new_password1"].help_text = "At least 10 characters, and not a common password."
    password_form.fields["new_password2"].help_text = ""
    token_form = TokenForm(request.POST if action == "token" else None)
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Your password is set.")
        return redirect("account")
    secret = None
    if token_form.is_valid():
        _, secret = api_token_create(user, name=token_form.cleaned_data["name"])
        token_form = TokenForm()
    context = {"password_form": password_form, "token_form": token_form, "secret": secret}
    return render(request, "accounts/account.html", context)


@require_POST
def token_revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(signed_in(request).api_tokens, pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")

"""The account page, for someone who is signed in."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from foundation.accounts.acting import acting_user
from foundation.accounts.forms import ChangePasswordForm, EmailForm, FirstPasswordForm, TokenForm
from foundation.accounts.mail import can_send_mail, email_propose, email_proposed
from foundation.accounts.services import api_token_create, api_token_revoke, email_set
from foundation.accounts.throttle import remember_browser
from foundation.forms import refusals_on


def account(request: HttpRequest) -> HttpResponse:
    user = acting_user(request)
    posted = {request.POST.get("action"): request.POST}
    password_form_class = ChangePasswordForm if user.has_usable_password() else FirstPasswordForm
    password_form = password_form_class(user, posted.get("password"))
    email_form = EmailForm(user, posted.get("email")) if can_send_mail() and user.has_usable_password() else None
    token_form, secret = TokenForm(posted.get("token")), None
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Your password is set. Any other browser is signed out.")
        return remember_browser(request, redirect("account"))
    if email_form and email_form.is_valid():
        with refusals_on(email_form):
            email_change(request, email_form.cleaned_data["email"])
            return redirect("account")
    if token_form.is_valid():
        _, secret = api_token_create(user, name=token_form.cleaned_data["name"])
        token_form = TokenForm()
    context = {"password_form": password_form, "email_form": email_form, "token_form": token_form, "secret": secret}
    return render(request, "accounts/account.html", context)


def email_change(request: HttpRequest, email: str) -> None:
    if email:
        email_propose(request, acting_user(request), email)
        messages.success(request, f"To confirm {email}, open the link that was just sent to it.")
    else:
        email_set(acting_user(request), "")
        messages.success(request, "Your account has no email address now.")


def email_confirm(request: HttpRequest, secret: str) -> HttpResponse:
    email = email_proposed(acting_user(request), secret)
    if email is None:
        messages.error(request, "That link was already used, has expired, or is for another account.")
    elif request.method == "POST":
        email_set(acting_user(request), email)
        messages.success(request, "Your email address is confirmed.")
    else:
        return render(request, "accounts/confirm_email.html", {"email": email})
    return redirect("account")


@require_POST
def token_revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    api_token_revoke(get_object_or_404(acting_user(request).api_tokens, pk=token_id))
    messages.success(request, "The token is revoked.")
    return redirect("account")

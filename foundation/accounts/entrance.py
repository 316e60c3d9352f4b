"""The ways in: a password, the administrator's link, and a password reset."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse_lazy
from django.views.decorators.http import require_GET

from foundation.accounts.forms import NewPasswordForm, SignInForm
from foundation.accounts.mail import can_send_mail, reset_request
from foundation.accounts.services import sign_in_link_redeem
from foundation.accounts.throttle import remember_browser
from foundation.forms import refusals_on
from foundation.models import User


class SignIn(auth_views.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: Any) -> HttpResponse:
        return remember_browser(self.request, super().form_valid(form))


@login_not_required
@require_GET
def sign_in_link(request: HttpRequest, secret: str) -> HttpResponse:
    if user := sign_in_link_redeem(secret):
        login(request, user)
    elif not request.user.is_authenticated:
        messages.error(request, "That sign-in link was already used, or has expired.")
        return redirect("sign-in")
    return remember_browser(request, redirect("studies"))


class ResetRequest(auth_views.PasswordResetView):
    template_name = "accounts/reset_request.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(can_send_mail=can_send_mail(), **context)

    def form_valid(self, form: Any) -> HttpResponse:
        if can_send_mail():
            with refusals_on(form):
                reset_request(self.request, form.cleaned_data["email"])
                messages.success(self.request, "If an account has that address, a link is on its way to it.")
                return redirect("sign-in")
        return self.form_invalid(form)


class Reset(auth_views.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    form_class = NewPasswordForm
    post_reset_login = True
    success_url = reverse_lazy("account")

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if isinstance(user, User) and user.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        messages.success(
            self.request, "Your password is set. Any other browser is signed out, and any API token revoked."
        )
        return remember_browser(self.request, response)

from typing import Any, cast

from django import forms
from django.contrib.auth import forms as auth_forms
from django.http import HttpRequest

from foundation.accounts.mail import can_send_mail
from foundation.accounts.services import check_username, password_store, user_named
from foundation.accounts.throttle import confirmation_count, guess_count
from foundation.errors import InputError
from foundation.forms import refusals_on
from foundation.models import User

PASSWORD_HELP = "At least 10 characters, and not a common password."


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = auth_forms.AuthenticationForm.error_messages | {
        "invalid_login": "That username and password do not match an account."
    }

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            with refusals_on(self):
                typed = self.cleaned_data["username"]
                user = user_named(typed)
                self.cleaned_data["username"] = user.username if user else typed
                guess = guess_count(cast(HttpRequest, self.request), typed, user)
                super().clean()
                guess.forgive()
        return self.cleaned_data


def new_password_fields(label: str) -> tuple[forms.Field, forms.Field]:
    first, second = auth_forms.SetPasswordMixin.create_password_fields(label, f"{label} again")
    first.help_text, second.help_text = PASSWORD_HELP, ""
    return first, second


class NewPasswordForm(auth_forms.SetPasswordForm):
    new_password1, new_password2 = new_password_fields("New password")
    revokes_tokens = True

    def save(self, commit: bool = True) -> User:
        user = super().save(commit=False)
        password_store(user, revoke_tokens=self.revokes_tokens)
        return user


class FirstPasswordForm(NewPasswordForm):
    revokes_tokens = False  # there was no password to steal


class CurrentPasswordForm(forms.Form):
    """For what would let someone at an unattended browser keep the account."""

    user: User
    old_password = forms.CharField(
        label="Current password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def clean_old_password(self) -> None:
        with refusals_on(self):
            guess = confirmation_count(self.user)
            if not self.user.check_password(self.cleaned_data["old_password"]):
                raise forms.ValidationError("That is not your current password.")
            guess.forgive()


class ChangePasswordForm(NewPasswordForm, CurrentPasswordForm):
    field_order = ["old_password"]


class EmailForm(CurrentPasswordForm):
    email = forms.EmailField(label="New address", max_length=254, required=False, help_text="Leave empty to have none.")
    field_order = ["email"]

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, auto_id="email_%s")
        self.user = user


class NewAccountForm(auth_forms.SetPasswordMixin, forms.Form):
    username = auth_forms.UsernameField(max_length=150, help_text="Letters, digits and @ . + - _ without spaces.")
    email = forms.EmailField(max_length=254, required=False, help_text="Optional. Only for resetting your password.")
    password1, password2 = new_password_fields("Password")

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        if not can_send_mail():
            del self.fields["email"]

    def clean_username(self) -> str:
        try:
            return check_username(self.cleaned_data["username"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def clean(self) -> None:
        self.validate_passwords()
        self.validate_password_for_user(User(username=self.cleaned_data.get("username", "")))


class TokenForm(forms.Form):
    name = forms.CharField(label="What the token is for", max_length=100)

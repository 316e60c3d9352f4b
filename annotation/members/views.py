from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import acting_user, study_view
from annotation.members.services import member_add, member_remove, member_set_role
from annotation.models import Role, Study
from foundation.addresses import public_address
from foundation.errors import InputError
from foundation.forms import refusals_on


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int, initial=Role.EDITOR)


class MemberForm(RoleForm):
    username = forms.CharField(max_length=150)
    new_account = forms.BooleanField(label="Make a new account with this name", required=False, initial=True)
    field_order = ["username", "role"]


@study_view(read=Role.OWNER, write=Role.OWNER)
def members(request: HttpRequest, study: Study) -> HttpResponse:
    form, added, link = MemberForm(request.POST or None), None, None
    if form.is_valid():
        with refusals_on(form):
            added, link = member_add(study, by=acting_user(request), **form.cleaned_data)
            form = MemberForm()
    context = {
        "study": study,
        "form": form,
        "added": added,
        "link": link and public_address(request, link),
        "members": study.memberships.select_related("user").order_by("id"),
        "roles": Role.choices,
    }
    return render(request, "members/list.html", context)


@study_view(read=Role.OWNER, write=Role.OWNER)
@require_POST
def member_change(request: HttpRequest, study: Study, member_id: int) -> HttpResponse:
    membership, by = get_object_or_404(study.memberships, pk=member_id), acting_user(request)
    try:
        if "remove" in request.POST:
            member_remove(membership, by=by)
            messages.success(request, f"{membership.user} is no longer a member.")
        elif (form := RoleForm(request.POST)).is_valid():
            member_set_role(membership, by=by, **form.cleaned_data)
            messages.success(request, f"The role of {membership.user} is now {membership.get_role_display().lower()}.")
    except InputError as error:
        messages.error(request, str(error))
    still_owner = study.memberships.filter(user=by, role=Role.OWNER).exists()
    return redirect("members", study.pk) if still_owner else redirect("studies")

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import study_view
from annotation.members.invitations import invitation_create, invitation_revoke, invitations_to
from annotation.members.services import member_remove, member_set_role
from annotation.models import Role, Study
from foundation.accounts.acting import acting_user
from foundation.addresses import public_address
from foundation.forms import refusals_on, refusals_shown


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int, initial=Role.EDITOR)


class InvitationForm(RoleForm):
    note = forms.CharField(label="Who it is for", max_length=100, required=False, help_text="Only owners see this.")
    field_order = ["note", "role"]


@study_view(read=Role.OWNER, write=Role.OWNER)
def members(request: HttpRequest, study: Study) -> HttpResponse:
    form, link = InvitationForm(request.POST or None), None
    if form.is_valid():
        with refusals_on(form):
            _, path = invitation_create(study, by=acting_user(request), **form.cleaned_data)
            form, link = InvitationForm(), public_address(request, path)
    context = {
        "study": study,
        "form": form,
        "link": link,
        "members": study.memberships.select_related("user").order_by("id"),
        "invitations": invitations_to(study),
        "roles": Role.choices,
    }
    return render(request, "members/list.html", context)


@study_view(read=Role.OWNER, write=Role.OWNER)
@require_POST
def invitation_end(request: HttpRequest, study: Study, member_invitation_id: int) -> HttpResponse:
    with refusals_shown(request):
        invitation_revoke(get_object_or_404(invitations_to(study), pk=member_invitation_id), by=acting_user(request))
        messages.success(request, "The invitation is revoked.")
    return redirect("members", study.pk)


@study_view(read=Role.OWNER, write=Role.OWNER)
@require_POST
def member_change(request: HttpRequest, study: Study, member_id: int) -> HttpResponse:
    membership, by = get_object_or_404(study.memberships, pk=member_id), acting_user(request)
    with refusals_shown(request):
        if "remove" in request.POST:
            member_remove(membership, by=by)
            messages.success(request, f"{membership.user} is no longer a member.")
        elif (form := RoleForm(request.POST)).is_valid():
            member_set_role(membership, by=by, **form.cleaned_data)
            messages.success(request, f"The role of {membership.user} is now {membership.get_role_display().lower()}.")
    still_owner = study.memberships.filter(user=by, role=Role.OWNER).exists()
    return redirect("members", study.pk) if still_owner else redirect("studies")

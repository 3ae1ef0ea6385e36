from django import forms

from webapp.projects.models import Invitation, Project, Role


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "description"]
        widgets = {"description": forms.Textarea({"rows": 3})}


class InvitationForm(forms.ModelForm):
    class Meta:
        model = Invitation
        fields = ["note", "role"]


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)

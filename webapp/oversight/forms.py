from django import forms

from webapp.projects.models import Invitation


class SiteInvitationForm(forms.ModelForm):
    class Meta:
        model = Invitation
        fields = ["note"]


class AccountChangeForm(forms.Form):
    change = forms.ChoiceField(choices=[(name, name) for name in ("open", "close", "appoint", "dismiss")])


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=254)

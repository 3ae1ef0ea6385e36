import csv
import io
from pathlib import PurePath
from typing import Any

from django import forms
from django.utils.functional import lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from nlp import messages
from nlp.abjad.specs import ORDER
from nlp.sheets import read_sheet
from webapp.abjad.models import NumeralTable
from webapp.wording import say

TABLE_MEGABYTES = 5
SINE_TABLE = "ا ب ن\nب ه لح\nج ح كه\nد يا ز\nه نج مو"
_say = lazy(say, str)


class CalculatorForm(forms.Form):
    q = forms.CharField(label=_("Letters, a number or an equation"), required=False)
    ta = forms.TypedChoiceField(
        label=_("In a chronogram, ة counts as"), choices=[(5, "5"), (400, "400")], coerce=int, required=False
    )


class TableForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=300, required=False)
    pasted = forms.CharField(
        label=_("Paste the cells"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 7, "class": "arabic", "lang": "ar", "dir": "rtl"}),
        help_text=_("One row on each line, with spaces between a number's places. Or copy cells from a spreadsheet."),
    )
    file = forms.FileField(
        label=_("Or upload a CSV or XLSX file"),
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )
    order = forms.ChoiceField(
        label=_say(ORDER.label),
        help_text=_say(ORDER.help),
        choices=[(value, _say(label)) for value, label in ORDER.choices.items()],
    )
    layout = forms.ChoiceField(
        label=_("Neighbouring columns"),
        choices=[
            ("auto", _("Tell from the headings and the values")),
            ("separate", _("Each column is a number of its own")),
            ("joined", _("They are the places of one number")),
        ],
    )
    signs = forms.BooleanField(label=_("Each entry begins with a count of zodiac signs"), required=False)

    @classmethod
    def like(cls, table: NumeralTable) -> "TableForm":
        pasted = io.StringIO()
        csv.writer(pasted, delimiter="\t", lineterminator="\n").writerows(table.cells)
        settings = {name: getattr(table, name) for name in ("title", "order", "layout", "signs")}
        return cls(initial=settings | {"pasted": pasted.getvalue()})

    def table(self) -> dict[str, Any]:
        """The arguments of `add_table`."""
        asked = self.cleaned_data
        file, pasted = asked["file"], asked["pasted"]
        if bool(file) == bool(pasted.strip()):
            raise messages.InputError(messages._("Either paste the cells or choose a file."))
        name = file.name if file else gettext("The pasted table")
        if (file.size if file else len(pasted)) > TABLE_MEGABYTES * 10**6:
            raise messages.InputError(
                messages._("A table may hold %(limit)s MB. Decode it in parts.", limit=TABLE_MEGABYTES)
            )
        return {
            "title": asked["title"] or (PurePath(name).stem[:300] if file else gettext("Untitled table")),
            "cells": read_sheet(file.read() if file else pasted.encode(), name),
            **{setting: asked[setting] for setting in ("order", "layout", "signs")},
        }

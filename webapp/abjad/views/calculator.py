"""The calculator. It is open to everyone, and stores nothing."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from nlp.abjad import calculator, chronograms
from nlp.abjad.letters import VALUES
from nlp.abjad.specs import ORDER
from nlp.messages import InputError
from webapp.abjad.forms import CalculatorForm
from webapp.forms import cleaned
from webapp.views import is_background

EXAMPLES = (
    (_("A numeral"), "صه"),
    (_("Degrees and minutes"), "كج له"),
    (_("In a zodiac sign"), "كب يه من الجوزاء"),
    (_("A chronogram"), "بيت السرور بدا لنا"),
    (_("An equation"), "مال وعشرة أجذاره يعدل تسعة وثلاثين درهما"),
    (_("A number"), "365"),
    (_("A sexagesimal number"), "23;51,20"),
)
ALPHABET = [(letter, value, VALUES["maghribi"][letter]) for letter, value in VALUES["eastern"].items()]


@login_not_required
@require_safe
@vary_on_headers("HX-Request")
def page(request: HttpRequest) -> HttpResponse:
    form = CalculatorForm(request.GET)
    asked = cleaned(form)
    context: dict[str, Any] = {"form": form, "asked": asked, "rules": chronograms.RULES}
    try:
        answers = calculator.calculate_both(asked["q"], asked["ta"] or 5) if asked["q"] else []
        context["answers"] = [(order and ORDER.choices[order], answer) for order, answer in answers]
    except InputError as error:
        context["problem"] = error.message
    if is_background(request):
        return render(request, "abjad/answer.html", context)
    return render(
        request,
        "abjad/calculator.html",
        context | {"examples": EXAMPLES, "alphabet": ALPHABET, "longest": calculator.LONGEST_INPUT},
    )

"""Dates in both calendars."""

from datetime import date, datetime

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import get_language, gettext
from hijridate import Gregorian


def day(moment: date) -> str:
    """The Hijri date is that of the Umm al-Qura tables, and is left out for the years that they do not cover."""
    civil = timezone.localdate(moment) if isinstance(moment, datetime) else moment
    gregorian = date_format(civil, "j F Y")
    try:
        hijri = Gregorian.fromdate(civil).to_hijri()
    except OverflowError:
        return gregorian
    month = hijri.month_name("ar" if get_language() == "ar" else "en")
    return gettext("%(gregorian)s (%(day)s %(month)s %(year)s AH)") % {
        "gregorian": gregorian,
        "day": hijri.day,
        "month": month,
        "year": hijri.year,
    }


def moment(when: datetime) -> str:
    return f"{day(when)} {timezone.localtime(when):%H:%M}"

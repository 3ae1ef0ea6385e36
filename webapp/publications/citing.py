"""A publication as a reference."""

import json
from datetime import date

from django.utils import timezone

from webapp.publications.models import Publication

PUBLISHER = "Tahqiq"
_TEX = {
    **{character: f"\\{character}" for character in "&%$#_"},
    # BibTeX counts braces even after a backslash.
    **{"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"},
    **{"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
}


def day_of(publication: Publication) -> date:
    return timezone.localdate(publication.published_at)


def bibtex(publication: Publication, address: str) -> str:
    def escaped(text: str) -> str:
        return text.translate(str.maketrans(_TEX))

    def name(text: str) -> str:
        """Without a comma, a name is taken whole, as a medieval one or an institute's must be."""
        return escaped(text) if text.count(",") == 1 and " and " not in text else f"{{{escaped(text)}}}"

    day = day_of(publication)
    fields = {
        "author": " and ".join(map(name, publication.names)),
        "title": f"{{{escaped(publication.title)}}}",
        "year": day.year,
        "date": day.isoformat(),
        "version": publication.number,
        "howpublished": PUBLISHER,
        "url": address,
    }
    lines = "".join(f"  {key} = {{{value}}},\n" for key, value in fields.items() if value)
    return f"@misc{{tahqiq-{publication.slug},\n{lines}}}\n"


def ris(publication: Publication, address: str) -> str:
    day = day_of(publication)
    fields = [
        ("TY", "ELEC"),
        *(("AU", name) for name in publication.names),
        *(("TI", publication.title), ("PY", day.year), ("DA", f"{day:%Y/%m/%d}/"), ("ET", publication.number)),
        *(("PB", PUBLISHER), ("AB", " ".join(publication.finding.split())), ("UR", address), ("ER", "")),
    ]
    return "".join(f"{tag}  - {value}\r\n" for tag, value in fields)


def csl(publication: Publication, address: str) -> str:
    def name(text: str) -> dict[str, str]:
        family, comma, given = text.partition(",")
        return {"family": family.strip(), "given": given.strip()} if comma else {"literal": text}

    day = day_of(publication)
    item = {
        "id": f"tahqiq-{publication.slug}",
        "type": "webpage",
        "title": publication.title,
        "author": [name(text) for text in publication.names],
        "issued": {"date-parts": [[day.year, day.month, day.day]]},
        "version": str(publication.number),
        "container-title": PUBLISHER,
        "abstract": publication.finding,
        "URL": address,
    }
    return json.dumps([item], ensure_ascii=False, indent=1)


FORMATS = {
    "bib": (bibtex, "application/x-bibtex; charset=utf-8"),
    "ris": (ris, "application/x-research-info-systems; charset=utf-8"),
    "json": (csl, "application/vnd.citationstyles.csl+json"),
}

"""From a chart's specification to SVG, PNG or PDF, with no browser and no network."""

import json
import re
from functools import cache, lru_cache
from types import ModuleType

from django.conf import settings
from django.utils.safestring import SafeString, mark_safe

from webapp.shapes.style import DESCRIBED, Spec

CONTENT_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
# Control characters as JSON escapes them. A title may hold one, and XML may not.
_NOT_IN_XML = re.compile(r"(\\\\)|\\u(?:00[01].|fff[ef])|\\[bf]")


@cache
def _converter() -> ModuleType:
    import vl_convert

    vl_convert.register_font_directory(str(settings.ASSETS / "static" / "vendor"))
    return vl_convert


def svg(spec: Spec) -> SafeString:
    """Safe to put in a page, since Vega escapes every label."""
    return mark_safe(_drawn(_NOT_IN_XML.sub(r"\1", json.dumps(spec))))


@lru_cache(maxsize=64)
def _drawn(spec: str) -> str:
    from lxml import etree

    root = etree.fromstring(_converter().vegalite_to_svg(spec, allowed_base_urls=[]), etree.XMLParser(huge_tree=True))
    for mark in root.xpath("//*[starts-with(@aria-label, $prefix)]", prefix=DESCRIBED):
        address, _space, description = mark.get("aria-label").removeprefix(DESCRIBED).partition(" ")
        mark.set("aria-label", description)
        if address:
            # The table beneath the chart has the same links for the keyboard.
            link = root.makeelement("{http://www.w3.org/2000/svg}a", href=address, tabindex="-1")
            mark.addprevious(link)
            link.append(mark)
    return str(etree.tostring(root, encoding="unicode"))


def converted(drawn: str, extension: str, scale: int = 3) -> bytes:
    """Three times the screen's size is about 300 dots an inch in print."""
    if extension == "svg":
        return drawn.encode()
    return bytes(_converter().svg_to_png(drawn, scale=scale) if extension == "png" else _converter().svg_to_pdf(drawn))

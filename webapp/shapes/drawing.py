"""From a chart's specification to SVG, PNG or PDF, with no browser and no network."""

import json
from functools import cache, lru_cache
from types import ModuleType

from django.conf import settings
from django.utils.safestring import SafeString, mark_safe

from webapp.shapes.style import Spec

CONTENT_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}


@cache
def _converter() -> ModuleType:
    import vl_convert

    vl_convert.register_font_directory(str(settings.ASSETS / "static" / "vendor"))
    return vl_convert


def svg(spec: Spec) -> SafeString:
    """Safe to put in a page, since Vega escapes every label."""
    return mark_safe(_drawn(json.dumps(spec)))


@lru_cache(maxsize=64)
def _drawn(spec: str) -> str:
    return str(_converter().vegalite_to_svg(spec, allowed_base_urls=[]))


def picture(spec: Spec, extension: str) -> bytes:
    drawn = str(svg(spec))
    if extension == "svg":
        return drawn.encode()
    # Three times the screen's size is about 300 dots an inch in print.
    return bytes(_converter().svg_to_png(drawn, scale=3) if extension == "png" else _converter().svg_to_pdf(drawn))

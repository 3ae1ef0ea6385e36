"""A publication's parts, which the site serves as they are. Their markup is written anew from a list of what may be."""

import json
import math
import re
from html import escape
from html.parser import HTMLParser

import msgspec

# None of these runs a script, loads anything, takes input, or changes how a browser reads what is inside it.
_ELEMENTS = """
    a bdi br code dd details div dl dt h2 h3 li mark p section small span summary table tbody td th thead tr ul
    math mfrac mi mn mo mrow msup
    svg circle clipPath defs g line linearGradient path rect stop text tspan
"""
_ATTRIBUTES = """
    class colspan dir href lang open role tabindex aria-hidden aria-label aria-roledescription xmlns
    clip-path cx cy d display dx dy fill fill-opacity font-family font-size font-style font-weight height id offset
    opacity pointer-events r stop-color stroke stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin
    stroke-miterlimit stroke-opacity stroke-width text-anchor transform version viewBox width x x1 x2 y y1 y2
"""
# The parser gives names in lower case, and SVG minds.
ELEMENTS, ATTRIBUTES = ({name.lower(): name for name in names.split()} for names in (_ELEMENTS, _ATTRIBUTES))
_NAMESPACES = {"svg": "http://www.w3.org/2000/svg", "math": "http://www.w3.org/1998/Math/MathML"}
_PROSE = ("aria-label", "aria-roledescription")
_OWN_LINK = re.compile(r"/pub/[\w-]+/([\w-]+/\d+/(?:\?[\w=&-]*)?(?:#\w+)?)", re.ASCII)
_PLAIN_VALUE = re.compile(r"url\(#[\w-]+\)|(?!.*url)[\w\s#%(),.+-]*", re.ASCII | re.IGNORECASE | re.DOTALL)
_DEEPEST = 100
# A visitor can have a chart converted, to a picture with nine times as many dots.
_LARGEST_AREA = 8_000_000
_PNG = b"\x89PNG\r\n\x1a\n"

SERVED = r"^(preview\.png|text/[0-9]+|[a-z-]+/(body|[0-9]+\.(svg|rows)))$"
"""The parts that travel. The others are conversions of a chart, which are made again when asked for."""


class _Text(msgspec.Struct):
    title: str
    text: str


def safe_part(name: str, data: bytes, slug: str) -> bytes:
    """Raises ValueError for what no publication has. Links come to lead into the publication at `slug`."""
    if not re.fullmatch(SERVED, name):
        raise ValueError("a publication has no such part")
    if name.endswith(("/body", ".svg")):
        return _Rewriter(slug).rewritten(data.decode()).encode()
    if name.endswith(".png"):
        if not data.startswith(_PNG):
            raise ValueError("a preview is no PNG")
    elif name.endswith(".rows"):
        # Python's own reader, as on the page, since a cell may be NaN.
        msgspec.convert(json.loads(data), list[list[str | int | float | None]])
    else:
        msgspec.json.decode(data, type=_Text)
    return data


class _Rewriter(HTMLParser):
    """Nothing of the input is copied unescaped, so it does not matter where a browser would have read it otherwise."""

    def __init__(self, slug: str) -> None:
        super().__init__()
        self._slug = slug
        self._written: list[str] = []
        self._open: list[str] = []

    def rewritten(self, markup: str) -> str:
        try:
            self.feed(markup)
        except AssertionError as error:  # the parser's way to refuse a declaration
            raise ValueError("a page cannot be read") from error
        # Not `close`, which takes quadratic time over tags that never end.
        if self.rawdata:
            raise ValueError("a page is cut short")
        self._close_from(0)
        return "".join(self._written)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in ELEMENTS:
            return
        if len(self._open) > _DEEPEST:
            raise ValueError("a page is nested too deeply")
        given = {name: value or "" for name, value in attrs if name in ATTRIBUTES}
        kept = {name: safe for name, value in given.items() if (safe := self._value(tag, name, value)) is not None}
        if tag == "svg":
            kept |= _bounded_size(kept)
        written = "".join(f' {ATTRIBUTES[name]}="{escape(value)}"' for name, value in kept.items())
        self._written.append(f"<{ELEMENTS[tag]}{written}>")
        if tag != "br":
            self._open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        """One that closes nothing is dropped, so a part cannot reach out into the page around it."""
        if tag in self._open:
            self._close_from(len(self._open) - 1 - self._open[::-1].index(tag))

    def handle_data(self, data: str) -> None:
        self._written.append(escape(data))

    def _close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            self._written.append(f"</{ELEMENTS[self._open.pop()]}>")

    def _value(self, tag: str, name: str, value: str) -> str | None:
        if name == "href":
            own = tag == "a" and _OWN_LINK.fullmatch(value)
            return f"/pub/{self._slug}/{own[1]}" if own else None
        if name == "xmlns":
            return _NAMESPACES.get(tag)
        if name == "id":
            return value if re.fullmatch(r"(gradient_|clip)\d+", value) else None
        return value if name in _PROSE or _PLAIN_VALUE.fullmatch(value) else None


def _bounded_size(attributes: dict[str, str]) -> dict[str, str]:
    """A larger chart is scaled down, with all that is in it."""
    width, height = (float(attributes.get(name, "")) for name in ("width", "height"))
    if not (1 <= width < math.inf and 1 <= height < math.inf):
        raise ValueError("a chart has no size")
    shrinking = math.sqrt(_LARGEST_AREA / width / height)
    if shrinking >= 1:
        return {}
    sides = {"width": width, "height": height}
    return {name: str(min(max(int(side * shrinking), 1), _LARGEST_AREA)) for name, side in sides.items()}

"""The picture that other sites show beside a link to a publication."""

import re
import textwrap

from django.template.loader import render_to_string

from webapp.shapes import drawing


def link_preview(title: str, finding: str, chart: str) -> bytes:
    """1,200 by 630 pixels, the size that Open Graph's readers expect."""
    view = re.search(r'viewBox="[^"]*"', chart)
    context = {
        "title": textwrap.shorten(_printable(title), 60, placeholder="…"),
        "lines": [
            (190 + 44 * number, line)
            for number, line in enumerate(textwrap.wrap(_printable(finding), 78, max_lines=2, placeholder="…"))
        ],
        # The chart without its own outer tag, whose size it must not keep.
        "chart": f'<svg x="60" y="265" width="1080" height="330" {view[0]}>{chart.partition(">")[2]}' if view else "",
    }
    return drawing.converted(render_to_string("publications/preview.svg", context), "png", scale=1)


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)

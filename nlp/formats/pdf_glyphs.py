"""The glyphs that a PDF draws, with their places. Each glyph's text is kept whole, so lam-alif stays in order."""

import io
import logging
import math
import unicodedata
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, resolve1, stream_value
from pdfminer.psparser import literal_name
from pdfminer.utils import Matrix, apply_matrix_pt, decode_text

from nlp.formats import limits
from nlp.formats.archives import DAMAGED, PROTECTED
from nlp.formats.pdf_content import operations
from nlp.messages import InputError, _

UNKNOWN = "\ufffd"
STRETCH = "\u200d"
"""A stroke that only lengthens a word to fill its line."""

TOO_HEAVY = _("A page of this PDF is too crowded to be a page of text. Upload the PDF's source file.")

# Colours, line styles and the like move no glyph.
_OPERATORS = """q Q cm BT ET Tc Tw Tz TL Tf Ts Td TD Tm T* TJ Tj ' " BMC BDC EMC Do EI
m l c v y h re S s f F f* B B* b b* n W W*""".split()
_FARTHEST = 1e9

# pdfminer warns of every flaw that it works round, which would bury a command's one message.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    y: float
    size: float


@dataclass
class Sheet:
    """What one page draws, in the order it is drawn. y grows upwards."""

    label: str
    width: float
    height: float
    by_angle: dict[int, list[Glyph]] = field(default_factory=dict)
    """Glyphs by the direction of their lines, each turned upright."""
    furniture: list[Glyph] = field(default_factory=list)
    """Glyphs that the file itself marks as a header or footer."""
    rules: list[tuple[float, float]] = field(default_factory=list)
    """The height and length of each horizontal line."""
    picture_area: float = 0


def sheets(data: bytes) -> Iterator[Sheet]:
    try:
        document = _Document(PDFParser(io.BytesIO(data)))
        pages = list(islice(PDFPage.create_pages(document), limits.MAX_PDF_PAGES + 1))
        if len(pages) > limits.MAX_PDF_PAGES:
            raise InputError(_("This PDF has more than %(limit)s pages. Divide it.", limit=limits.MAX_PDF_PAGES))
        if not pages:
            raise InputError(DAMAGED)
        resources = PDFResourceManager()
        for page in pages:
            device = _Device(resources, page)
            _Interpreter(resources, device).process_page(page)
            yield device.sheet
    except (InputError, MemoryError):
        raise
    except PDFEncryptionError as error:
        raise InputError(PROTECTED) from error
    except Exception as error:  # pdfminer meets a broken file with almost any of Python's own errors.
        raise InputError(DAMAGED) from error


class _Document(PDFDocument):
    """Measures each packed stream before pdfminer unpacks it without a bound."""

    def __init__(self, parser: PDFParser) -> None:
        self._measured: set[int] = set()
        super().__init__(parser)

    def getobj(self, objid: int) -> object:
        found = super().getobj(objid)
        if isinstance(found, PDFStream) and objid not in self._measured and "Width" not in found:
            self._measured.add(objid)
            packed, unpacker, size = found.rawdata or b"", zlib.decompressobj(), 0
            with suppress(zlib.error):
                while packed and not unpacker.eof:
                    size += len(unpacker.decompress(packed, 1 << 24))
                    if size > limits.MAX_PDF_STREAM_BYTES:
                        raise InputError(TOO_HEAVY)
                    packed = unpacker.unconsumed_tail
        return found


class _Interpreter(PDFPageInterpreter):
    """Follows the clipping path, which pdfminer ignores, and takes its operators from a faster parser."""

    device: "_Device"

    def execute(self, streams: Sequence[object]) -> None:
        # A form may draw itself.
        own = [stream for stream in map(stream_value, streams) if stream.objid not in self.parent_stream_ids]
        self.stream_ids = {stream.objid for stream in own if stream.objid is not None}
        # A copy is unpacked, or the document would keep every page's content to the end.
        for operator, operands in operations(b"\n".join(copy(stream).get_data() for stream in own)):
            if known := _ACTIONS.get(operator):
                action, count = known
                if len(operands) >= count:
                    action(self, *operands[len(operands) - count :])

    def get_current_state(self) -> Any:
        return super().get_current_state(), self.device.visible

    def set_current_state(self, state: Any) -> None:
        super().set_current_state(state[0])
        self.device.visible = state[1]

    def do_W(self) -> None:
        points: list[Any] = [step[-2:] for step in self.curpath if len(step) > 2]
        if heights := [apply_matrix_pt(self.ctm, point)[1] for point in points]:
            low, high = self.device.visible
            self.device.visible = max(low, min(heights)), min(high, max(heights))

    do_W_a = do_W


def _action(operator: str) -> tuple[Callable[..., None], int]:
    """The interpreter's method, by pdfminer's way of naming them, and how many operands it takes."""
    method = getattr(_Interpreter, "do_" + operator.replace("*", "_a").replace('"', "_w").replace("'", "_q"))
    return method, method.__code__.co_argcount - 1


_ACTIONS = {operator.encode(): _action(operator) for operator in _OPERATORS}


@lru_cache(maxsize=4096)
def _glyph_of(font: PDFFont, cid: int) -> tuple[str, float]:
    """Its letters and its width."""
    return _letters(_text_of(font, cid)), font.char_width(cid)


def _text_of(font: PDFFont, cid: int) -> str:
    """In a font of Arabic, a glyph that the font's table leaves out is not the Latin letter with the same code."""
    table = getattr(getattr(font, "unicode_map", None), "cid2unichr", None)
    if table and cid not in table and any(text >= "\u0600" for text in islice(table.values(), 40)):
        return UNKNOWN
    try:
        return font.to_unichr(cid)
    except PDFUnicodeNotDefined:
        return UNKNOWN


@lru_cache(maxsize=4096)
def _letters(text: str) -> str:
    """A font's shapes as the letters they stand for. Ligatures of whole phrases are characters in their own right."""

    def plain(character: str) -> str:
        if "\ue000" <= character <= "\uf8ff" or (character < " " and not character.isspace()):
            return UNKNOWN
        shaped = "\ufb00" <= character <= "\ufd3d" or "\ufd50" <= character <= "\ufdc7" or character == "\ufdf2"
        if shaped or "\ufe70" <= character <= "\ufefc":
            return unicodedata.normalize("NFKC", character).lstrip(" ـ")
        return "" if unicodedata.category(character) == "Cf" else " " if character.isspace() else character

    return "".join(map(plain, text))


class _Device(PDFTextDevice):
    def __init__(self, resources: PDFResourceManager, page: PDFPage) -> None:
        super().__init__(resources)
        left, bottom, right, top = page.mediabox
        width, height = (top - bottom, right - left) if page.rotate % 180 else (right - left, top - bottom)
        self.sheet = Sheet(page.label or "", abs(width), abs(height))
        self._tags: list[tuple[str | None, bool]] = []
        self._replaced: list[tuple[list[Glyph], Glyph]] | None = None
        self._furniture = 0
        self._marks = 0
        self._string: list[Any] = []
        self._outside_figures: list[tuple[Matrix | None, tuple[float, float]]] = []
        self.visible = (-math.inf, math.inf)
        """The heights between which drawing shows."""

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        props = props if isinstance(props, dict) else {}
        actual = resolve1(props.get("ActualText"))
        text = decode_text(actual) if isinstance(actual, bytes) and self._replaced is None else None
        if text is not None:
            self._replaced = []
        is_furniture = literal_name(tag) == "Artifact" and literal_name(props.get("Type")) == "Pagination"
        self._furniture += is_furniture
        self._tags.append((text, is_furniture))

    def end_tag(self) -> None:
        text, is_furniture = self._tags.pop() if self._tags else (None, False)
        self._furniture -= is_furniture
        if text is None:
            return
        drawn, self._replaced = self._replaced, None
        if drawn:
            target, widest = max(drawn, key=lambda item: item[1].right - item[1].left)
            solid = [glyph for _target, glyph in drawn if glyph.right > glyph.left] or [widest]
            left, right = min(glyph.left for glyph in solid), max(glyph.right for glyph in solid)
            target.append(Glyph(_letters(text), left, right, widest.y, widest.size))

    def begin_figure(self, name: str, bbox: Any, matrix: Matrix) -> None:
        self._count()
        self._outside_figures.append((self.ctm, self.visible))

    def end_figure(self, name: str) -> None:
        # pdfminer leaves the form's matrix in force after the form.
        self.ctm, self.visible = self._outside_figures.pop()

    def render_image(self, name: str, stream: PDFStream) -> None:
        a, b, c, d, _e, _f = self.ctm or (0,) * 6
        self.sheet.picture_area += abs(a * d - b * c)

    def paint_path(self, graphicstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Any) -> None:
        if self.ctm and len(path) <= 6 and (points := [step[-2:] for step in path if len(step) > 2]):
            xs, ys = zip(*(apply_matrix_pt(self.ctm, point) for point in points), strict=True)
            if max(ys) - min(ys) < 3:
                self.sheet.rules.append((ys[0], max(xs) - min(xs)))

    def render_string(self, textstate: Any, seq: Any, ncs: Any, graphicstate: Any) -> None:
        self._string = seq
        super().render_string(textstate, seq, ncs, graphicstate)

    def _stands_alone(self, font: PDFFont) -> bool:
        parts = [part for part in self._string[:40] if isinstance(part, bytes)]
        return len({cid for part in parts for cid in font.decode(part[:40])}) == 1

    def render_char(
        self, matrix: Matrix, font: PDFFont, fontsize: float, scaling: float, rise: float, cid: int, *_state: Any
    ) -> float:
        self._count()
        text, width = _glyph_of(font, cid)
        # LibreOffice draws its stretching strokes by themselves, and gives them no text.
        if text == UNKNOWN and width < 0.4 and getattr(font, "unicode_map", None) and self._stands_alone(font):
            text = STRETCH
        advance = width * fontsize * scaling
        a, b, c, d, x, y = matrix
        scale, angle = math.hypot(c, d), 0
        if not abs(x) + abs(y) + abs(advance * a) + (abs(fontsize) + abs(rise)) * scale + abs(b) < _FARTHEST:
            return advance
        # Browsers draw parts of the neighbouring pages' lines too, out of sight.
        if not self.visible[0] - 1 <= y <= self.visible[1] + 1:
            return advance
        # A mirrored matrix, as OCR programs use for Arabic, or a slanted one, for italics, is still upright.
        if abs(b) > abs(a) / 20 or (a < 0 and d < 0):
            turn = math.atan2(b, a)
            angle, cos, sin = round(math.degrees(turn) / 5), math.cos(turn), math.sin(turn)
            a, x, y = math.hypot(a, b), x * cos + y * sin, y * cos - x * sin
        end = x + advance * a
        glyph = Glyph(text, min(x, end), max(x, end), y + rise * scale, abs(fontsize) * scale)
        target = self.sheet.furniture if self._furniture else self.sheet.by_angle.setdefault(angle, [])
        if self._replaced is None:
            target.append(glyph)
        else:
            self._replaced.append((target, glyph))
        return advance

    def _count(self) -> None:
        self._marks += 1
        if self._marks > limits.MAX_PDF_MARKS_A_PAGE:
            raise InputError(TOO_HEAVY)

"""The operators of a PDF content stream, each with its operands.

pdfminer's parser takes most of the time of reading a PDF, so it is left only the tokens that need care.
"""

import re
from collections.abc import Iterator
from typing import Any

from pdfminer.pdfinterp import PDFContentParser
from pdfminer.pdftypes import PDFStream
from pdfminer.psexceptions import PSEOF
from pdfminer.psparser import LIT, literal_name

_TOKEN = re.compile(
    rb"""[\0\s]*+(?:
      ([-+]?(?:\d++\.?\d*+|\.\d++))
    | (BI(?![A-Za-z]))
    | ([A-Za-z'"][A-Za-z*]*+)
    | <((?:[0-9A-Fa-f]{2})*+)>
    | \(([^()\\]*+)\)
    | /([!-~](?<![#/%\[\]()<>{}])[^\s#/%\[\]()<>{}\x80-\xff]*+)(?![#\x80-\xff])
    | (\[|<<)
    | (\]|>>)
    | ([(</])
    | %[^\r\n]*+ | . | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER, _PICTURE, _WORD, _HEX, _STRING, _NAME, _OPEN, _CLOSE, _INTRICATE = range(1, 10)


def operations(data: bytes) -> Iterator[tuple[bytes, list[Any]]]:
    operands: list[Any] = []
    outer: list[list[Any]] = []
    careful, position = PDFContentParser([PDFStream({}, data + b"\n")]), 0
    while position < len(data):
        token = _TOKEN.match(data, position)
        assert token
        kind, position = token.lastindex, token.end()
        if kind == _NUMBER:
            operands.append(float(token[kind]))
        elif kind == _WORD:
            if outer:  # true, false or null.
                operands.append(None)
            else:
                yield token[kind], operands
                operands = []
        elif kind == _HEX:
            operands.append(bytes.fromhex(token[kind].decode()))
        elif kind == _STRING:
            operands.append(token[kind])
        elif kind == _NAME:
            operands.append(LIT(token[kind].decode()))
        elif kind == _OPEN:
            outer.append(operands)
            operands = []
        elif kind == _CLOSE and outer:
            items, operands = operands, outer.pop()
            is_array = token[kind] == b"]"
            operands.append(items if is_array else dict(zip(map(literal_name, items[::2]), items[1::2], strict=False)))
        elif kind in (_PICTURE, _INTRICATE):
            try:
                careful.seek(token.start(kind))
                operands.append((careful.nextobject if kind == _PICTURE else careful.nexttoken)()[1])
            except PSEOF:
                return
            position = max(position, careful.bufpos + careful.charpos)
            if kind == _PICTURE:
                yield b"EI", operands
                operands = []

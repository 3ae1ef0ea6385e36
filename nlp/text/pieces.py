"""Cutting a text into pieces of about a screenful, so that a long book is never loaded whole to be read."""

import re

PIECE_LENGTH = 4000
_SENTENCE_END = re.compile(r".*[.؟!?:؛]\s", re.DOTALL)


def cut(text: str, length: int = PIECE_LENGTH) -> list[str]:
    """Pieces that add up to the text. Each ends at a paragraph's end if it can, or a sentence's, or a word's."""
    pieces, start = [], 0
    while len(text) - start > length * 3 // 2:
        low, high = start + length // 2, start + length * 3 // 2
        end = text.find("\n", start + length, high) + 1 or text.rfind("\n", low, high) + 1
        if not end:
            sentence = _SENTENCE_END.match(text, low, high)
            end = sentence.end() if sentence else text.rfind(" ", low, high) + 1 or high
        pieces.append(text[start:end])
        start = end
    return [*pieces, text[start:]]

"""Cutting a book's text into reports. One begins where a chain opens and no chain is under way."""

import re

from nlp.hadith.isnad.cues import LINKS, OPENERS, SAYINGS, SWITCH, forms
from nlp.text import Span, Tokens, tokenise

_LONGEST_NAME = 14
"""In words, with blessings and glosses. A longer stretch without a link is matn."""
_CHAIN_ENDS = forms("رسول النبي مثله بمثله نحوه بنحوه بهذا بمعناه بمثل بنحو", ("",))
_FROM = forms("عن", ("", "و"))
_HEADINGS = forms("باب كتاب أبواب فصل", ("",))
_NUMBERED = re.compile(r"\n\W*\d+\W*$|\d+\s*[-–)\]]\W*$")
_CLOSING = re.compile(r"[^\w\n]*")


def cut(text: str) -> list[Span]:
    """The reports' ranges, in order. Prefaces, headings on their own lines and numbers lie outside them."""
    tokens = tokenise(text).with_waw_attached()
    words = tokens.words()
    spans: list[Span] = []
    start, last_link = None, None
    for index, word in enumerate(words):
        if last_link is not None and (index - last_link > _LONGEST_NAME or word in _CHAIN_ENDS):
            last_link = None
        if word not in LINKS and word not in _HEADINGS and word != SWITCH:
            continue
        gap = text[tokens.ends[index - 1] : tokens.starts[index]] if index else "\n\n"
        # A page's line may begin with any word; a heading's line is short, or follows a full stop.
        heading = word in _HEADINGS and "\n" in gap and (_is_set_off(gap) or _is_short_line(text, tokens.starts[index]))
        opens = _opens(words, index, gap[-40:], last_link is not None)
        if heading or opens:
            if start is not None:
                spans.append(_span(tokens, start, index))
            start, last_link = (index, index) if opens else (None, None)
        elif word in OPENERS or word == SWITCH or (word in LINKS and last_link is not None):
            last_link = index
    if start is not None:
        spans.append(_span(tokens, start, len(words)))
    return spans


def _is_set_off(gap: str) -> bool:
    return gap.count("\n") > 1 or any(mark in gap for mark in ".»؟!") or bool(_NUMBERED.search(gap[-40:]))


def _is_short_line(text: str, start: int) -> bool:
    return len(tokenise(text[start : start + 200].partition("\n")[0])) <= 7


def _opens(words: list[str], index: int, gap: str, in_chain: bool) -> bool:
    word, before, ahead = words[index], words[index - 1] if index else "", words[index + 1 : index + _LONGEST_NAME]
    if before == SWITCH or not (word in OPENERS or word in _FROM):
        return False
    if "\n" in gap and _NUMBERED.search(gap):
        return True
    if word in _FROM:
        # Anthologies name only the Companion.
        return "\n" in gap and not in_chain and (_is_set_off(gap) or (word == "وعن" and "رضي" in ahead))
    if in_chain:
        return gap.count("\n") > 1 or ("\n" in gap and "." in gap)
    if before in SAYINGS and not _is_set_off(gap):
        # Before the first report's chain, a copyist's "he said" is common.
        return index < 3
    return bool(LINKS.intersection(ahead)) or ("\n" in gap and _is_set_off(gap))


def _span(tokens: Tokens, first: int, last: int) -> Span:
    start, end = tokens.span(first, last)
    closing = _CLOSING.match(tokens.text, end)
    return start, end + len(closing[0].rstrip(" \t\r([-–") if closing else "")

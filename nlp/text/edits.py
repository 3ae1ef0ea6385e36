"""Where the places of a text are after it has been corrected."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz.distance import Indel, Prefix

from nlp.text.tokens import Span

# Whole words are compared: letter by letter, "Zayd" would be found to live on inside "Yazid".
_UNIT = re.compile(r"[\w\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed]+|.", re.DOTALL)


@dataclass(frozen=True)
class Kept:
    """A stretch that both texts have."""

    old: int
    new: int
    length: int


class Edit:
    """The change from `old` to `new`, which both start at `offset` in a longer text that is otherwise the same."""

    def __init__(self, old: str, new: str, offset: int = 0) -> None:
        self.old, self.new, self.offset = old, new, offset
        self.growth = len(new) - len(old)
        old_units, new_units = _UNIT.findall(old), _UNIT.findall(new)
        self._forward = _align(old_units, new_units)
        self._backward = [
            Kept(len(old) - kept.old - kept.length, len(new) - kept.new - kept.length, kept.length)
            for kept in reversed(_align(old_units[::-1], new_units[::-1]))
        ]

    @property
    def first_change(self) -> int:
        return self.offset + Prefix.similarity(self.old, self.new)

    def position(self, old: int) -> int:
        """The nearest place in the new text. Places keep their order."""
        at = old - self.offset
        if at <= 0:
            return old
        if at >= len(self.old):
            return old + self.growth
        index = bisect_right(self._forward, at, key=lambda kept: kept.old) - 1
        if index < 0:
            return self.offset
        kept = self._forward[index]
        return self.offset + kept.new + min(at - kept.old, kept.length)

    def stretch(self, start: int, end: int) -> Span:
        """What has become of a range, with whatever now stands in place of its words."""
        at = end - self.offset
        # Words added after an unchanged end lie outside the range.
        ends_unchanged = any(kept.old < at <= kept.old + kept.length for kept in self._forward)
        return self.position(start), self.position(end - 1) + 1 if ends_unchanged else self.position(end)

    def follow(self, start: int, end: int) -> Span | None:
        """The same words in the new text; None if they were changed, or if it cannot be told which copy was kept."""
        low, high = start - self.offset, end - self.offset
        if high <= 0:
            return start, end
        if low >= len(self.old):
            return start + self.growth, end + self.growth
        alignments = (self._forward, self._backward)
        shifts = {
            kept.new - kept.old
            for alignment in alignments
            for kept in self._reaching_out(alignment)
            if kept.old <= low and high <= kept.old + kept.length
        }
        if len(shifts) != 1:
            return None
        shift = shifts.pop()
        has_rival = any(
            kept.new - kept.old != shift and kept.new <= low + shift and high + shift <= kept.new + kept.length
            for alignment in alignments
            for kept in self._reaching_out(alignment)
        )
        return None if has_rival else (start + shift, end + shift)

    def _reaching_out(self, alignment: list[Kept]) -> list[Kept]:
        """A stretch that touches an end of both texts goes on into the unchanged text beyond."""
        far = 2**40
        extended = []
        for kept in alignment:
            before = far if kept.old == kept.new == 0 else 0
            after = far if (kept.old + kept.length, kept.new + kept.length) == (len(self.old), len(self.new)) else 0
            extended.append(Kept(kept.old - before, kept.new - before, before + kept.length + after))
        return extended

    def parts(self) -> list[tuple[str, str, str]]:
        """The diff, as (removed, added, unchanged) in reading order."""
        parts, old, new = [], 0, 0
        for kept in [*self._forward, Kept(len(self.old), len(self.new), 0)]:
            same = self.old[kept.old : kept.old + kept.length]
            parts.append((self.old[old : kept.old], self.new[new : kept.new], same))
            old, new = kept.old + kept.length, kept.new + kept.length
        return [part for part in parts if any(part)]


def _align(old: list[str], new: list[str]) -> list[Kept]:
    # Numbered, because rapidfuzz would compare the words' hashes, which differ from run to run.
    numbers: dict[str, int] = {}
    one, other = ([numbers.setdefault(unit, len(numbers)) for unit in units] for units in (old, new))
    old_at, new_at = ([0, *accumulate(map(len, units))] for units in (old, new))
    return [
        Kept(old_at[block.a], new_at[block.b], old_at[block.a + block.size] - old_at[block.a])
        for block in Indel.opcodes(one, other).as_matching_blocks()
        if block.size
    ]

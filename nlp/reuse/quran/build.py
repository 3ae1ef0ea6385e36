"""Rebuild the Qur'an index: `python -m nlp.reuse.quran.build CORPORA`.

CORPORA holds `language/quran-simple-clean.txt` from Tanzil, and `authors/` with its `manifest.csv`. Books whose editors
put quotations in braces fit the model of confidence; the others give the counts, so that no book informs both.
"""

import csv
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save
from sklearn.linear_model import LogisticRegression

from nlp.authorship.overlap import ranges
from nlp.reuse.alignment import Matches, totals
from nlp.reuse.quran import mask
from nlp.reuse.quran.index import PATH, Hashes, Index, word_hashes
from nlp.reuse.quran.matching import SEED, Reading, candidates, cued, evidence, foremost
from nlp.text import Tokens, tokenise

PLAINLY_QUOTED = 8
"""A stretch of this many words is a quotation without a cue."""
_BRACED = re.compile(r"\{[^{}]*\}|\ufd3f[^\ufd3e\ufd3f]*\ufd3e")


def books(corpora: Path, split: str) -> Iterator[Tokens]:
    with (corpora / "authors" / "manifest.csv").open(encoding="utf-8") as manifest:
        for row in csv.DictReader(manifest):
            if row["split"] == split:
                path = corpora / "authors" / row["author"] / f"{row['work']}.txt"
                yield tokenise(path.read_text(encoding="utf-8")).with_waw_attached()


def braces(tokens: Tokens) -> NDArray[np.intp]:
    """The ranges of words, a row each, that the editor has put in braces or ornate brackets."""
    spans = np.array([match.span() for match in _BRACED.finditer(tokens.text)], np.intp).reshape(-1, 2)
    return np.searchsorted(tokens.starts, spans)


def in_braces(tokens: Tokens, firsts: NDArray[np.intp], lasts: NDArray[np.intp]) -> NDArray[np.bool_]:
    marked, inside = braces(tokens), np.zeros(len(tokens), bool)
    inside[ranges(marked[:, 0], marked[:, 1] - marked[:, 0])] = True
    return totals(inside, firsts, lasts) > (lasts - firsts) / 2


def is_well_marked(braced: NDArray[np.bool_], lengths: NDArray[np.intp]) -> bool:
    """Whether an editor has marked nearly all of a book's long quotations, so that his marks can serve as labels."""
    long = braced[lengths >= PLAINLY_QUOTED]
    return len(long) >= 10 and long.mean() >= 0.85


def _bare_index(corpora: Path) -> Index:
    lines = (corpora / "language" / "quran-simple-clean.txt").read_text(encoding="utf-8").splitlines()
    verses = [line.split("|") for line in lines if "|" in line]
    # Tanzil prints the basmala as part of each sura's first verse; it is counted as a verse in the first sura alone.
    texts = [text.removeprefix(f"{verses[0][2]} ") if number == "1" else text for _, number, text in verses]
    tokens = tokenise(" ".join(texts))
    reading = Reading.of(tokens)
    offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
    words = len(reading.stems)
    return Index(
        words=word_hashes(tokens),
        telling=np.zeros(len(tokens), bool),
        skeletons=reading.skeletons,
        stems=reading.stems,
        bits=np.zeros(words, np.uint8),
        cited=np.zeros(words, np.uint16),
        loose=np.zeros(words, np.uint16),
        verse_firsts=np.searchsorted(tokens.starts[reading.origins[:-1]], offsets).astype(np.int32),
        sura_firsts=np.flatnonzero([number == "1" for _, number, _ in verses]).astype(np.int32),
        weights=np.zeros(0),
    )


def _occurrences(quran: Hashes, texts: list[Hashes], chosen: list[NDArray[np.bool_]], size: int) -> NDArray[np.intp]:
    """How often each of the Qur'an's phrases stands in the texts with its second word a chosen one."""
    seen = np.sort(
        np.concatenate(
            [
                mask.phrase_hashes(text, np.flatnonzero(where[size > 1 :][: len(text) - size + 1]), size)
                for text, where in zip(texts, chosen, strict=True)
            ]
        )
    )
    phrases = mask.phrase_hashes(quran, np.arange(len(quran) - size + 1), size)
    return np.pad(np.searchsorted(seen, phrases, "right") - np.searchsorted(seen, phrases), (0, size - 1))


def _counted(index: Index, texts: list[tuple[Reading, Matches]]) -> Index:
    plain, plain_tokens = [], []
    for text, found in texts:
        sure = found.take((found.agreeing >= PLAINLY_QUOTED) | (cued(found, text) > 0))
        inside = np.zeros(len(text.stems), bool)
        inside[ranges(sure.first, sure.last - sure.first)] = True
        plain.append(inside)
        plain_tokens.append(np.repeat(inside, np.diff(text.origins)))
    skeletons, words = [text.skeletons for text, _ in texts], [word_hashes(text.tokens) for text, _ in texts]
    frequency = _occurrences(index.skeletons, skeletons, [np.ones_like(inside) for inside in plain], 1)
    cited = _occurrences(index.words, words, plain_tokens, mask.SIZE)
    loose = _occurrences(index.words, words, [~inside for inside in plain_tokens], mask.SIZE)
    return replace(
        index,
        telling=loose < 2 * (cited + 1),
        bits=np.log2(sum(map(len, plain)) / (frequency + 1)).round().astype(np.uint8),
        cited=_occurrences(index.skeletons, skeletons, plain, SEED).astype(np.uint16),
        loose=_occurrences(index.skeletons, skeletons, [~inside for inside in plain], SEED).astype(np.uint16),
    )


def build(corpora: Path) -> Index:
    index = _bare_index(corpora)
    marked, others = [], []
    for tokens in books(corpora, "train"):
        text = Reading.of(tokens)
        found = candidates(text, index)
        found = found.take(np.array([group[0] for group in foremost(found, text, index)], np.intp))
        braced = in_braces(tokens, text.origins[found.first], text.origins[found.last])
        if is_well_marked(braced, found.agreeing):
            marked.append((text, found, braced))
        else:
            others.append((text, found))
    index = _counted(index, others)
    rows = np.concatenate([evidence(found, text, index) for text, found, _ in marked])
    labels = np.concatenate([braced for _, _, braced in marked])
    print(f"Counts from {len(others)} books; weights from {len(labels):,} stretches in {len(marked)} books.")
    return replace(index, weights=LogisticRegression(fit_intercept=False, max_iter=500).fit(rows, labels).coef_[0])


if __name__ == "__main__":
    PATH.write_bytes(save(asdict(build(Path(sys.argv[1])))))

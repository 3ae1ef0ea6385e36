"""A matn as TF-IDF weights of its letter groups, stems and pairs of stems."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlp.hadith.matrices import count, unit_rows
from nlp.hadith.storage import Arrays
from nlp.hadith.words import Indices, Keys, Words, look_up, ranges
from nlp.text.fingerprints import fingerprints
from nlp.text.tokens import mix

_COMMONEST = 0.3
"""A feature in a larger share of a long table says nothing of the topic."""


def _letter_groups(words: Words) -> tuple[Indices, Keys]:
    """Runs of three to five letters in each different word, with the spaces around it."""
    forms = words.forms
    windows: Keys = np.ndarray(len(forms.letters) + 1, "<u8", b" " + forms.letters + bytes(8), strides=(1,))
    owners, keys = [], []
    for size in (3, 4, 5):
        counts = np.maximum(np.diff(forms.bounds) + 2 - size, 0)
        owners.append(np.repeat(np.arange(len(forms)), counts))
        keys.append(windows[ranges(forms.bounds[:-1], counts)] & np.uint64((1 << 8 * size) - 1))
    return np.concatenate(owners), np.concatenate(keys)


def _stems(words: Words) -> tuple[Indices, Keys]:
    return np.arange(len(words.forms)), words.form_stems


def _pairs(words: Words) -> tuple[Indices, Keys]:
    within = words.owners[1:] == words.owners[:-1]
    return words.owners[1:][within], fingerprints(words.stems, 2)[within]


_KINDS: dict[str, tuple[Callable[[Words], tuple[Indices, Keys]], float, int]] = {
    # How each is found, its weight, and the fewest reports of a long table that must hold it.
    "letters": (_letter_groups, 1.0, 4),
    "stems": (_stems, 0.6, 2),
    "pairs": (_pairs, 0.8, 3),
}


def _shortened(keys: Keys) -> NDArray[np.uint32]:
    """Features are known by 32 bits of their hash, which halves a model's vocabulary."""
    return mix(keys).astype(np.uint32)


def has_stems(vocabulary: Arrays, stems: Keys) -> NDArray[np.bool_]:
    return look_up(vocabulary["stems.keys"], _shortened(stems)) >= 0


def _counts(words: Words, kind: str, known: np.ndarray | None) -> tuple[np.ndarray, sparse.csr_array]:
    owners, keys = _KINDS[kind][0](words)
    seen, columns = np.unique(_shortened(keys), return_inverse=True)
    if known is None:
        known = seen
    else:
        columns = look_up(known, seen)[columns]
        owners, columns = owners[columns >= 0], columns[columns >= 0]
    if kind == "pairs":
        return known, count(owners, columns, (len(words), len(known)))
    return known, words.form_counts @ count(owners, columns, (len(words.forms), len(known)))


def _weighted(counts: sparse.csr_array, kind: str, vocabulary: Arrays) -> sparse.csr_array:
    counts.data = (1 + np.log(counts.data)) * vocabulary[f"{kind}.rarity"].astype(np.float32)[counts.indices]
    unit_rows(counts).data *= _KINDS[kind][1]
    return counts


def learn(words: Words, most: int) -> tuple[Arrays, sparse.csr_array]:
    """The vocabulary of these matns, with at most `most` features of each kind, and their weights in it."""
    vocabulary: Arrays = {}
    blocks = []
    long = len(words) >= 2000
    for kind, (_find, _weight, fewest) in _KINDS.items():
        seen, counts = _counts(words, kind, None)
        reports = np.bincount(counts.indices, minlength=len(seen))
        kept = np.flatnonzero((reports >= fewest) & (reports < _COMMONEST * len(words)) if long else reports)
        kept = np.sort(kept[np.argsort(-reports[kept], kind="stable")[:most]])
        vocabulary[f"{kind}.keys"] = seen[kept]
        vocabulary[f"{kind}.rarity"] = (1 + np.log(len(words) / reports[kept])).astype(np.float16)
        blocks.append(_weighted(counts[:, kept], kind, vocabulary))
    return vocabulary, sparse.hstack(blocks, "csr")


def weigh(words: Words, vocabulary: Arrays) -> sparse.csr_array:
    blocks = [_weighted(_counts(words, kind, vocabulary[f"{kind}.keys"])[1], kind, vocabulary) for kind in _KINDS]
    return sparse.hstack(blocks, "csr")

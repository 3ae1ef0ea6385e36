"""Rebuild and measure the built-in tagger: `python -m nlp.morphology.train CORPORA`.

CORPORA holds `language/ud_arabic_padt_r1.2/` and `language/ud_arabic_pud/`. PADT's test part is held out.
"""

import random
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from nlp.morphology import classical, treebanks
from nlp.morphology.tagger import BITS, PATH, Weights, slots, tag, with_ta_marbuta
from nlp.morphology.tags import CATEGORIES
from nlp.morphology.treebanks import UNKNOWN, Tagged
from nlp.text import Tokens, tokenise

_CONTEXTS = 6
_INFLECTIONS = ("tense", "person", "number")


def _tokens(words: list[Tagged]) -> Tokens:
    return tokenise(" ".join(word for word, _labels in words))


def _values(words: list[Tagged], category: str) -> NDArray[np.str_]:
    return np.array([labels.get(category, "") for _word, labels in words])


def fit(words: list[Tagged]) -> Weights:
    # Each listed word stands between random neighbours, which carry no labels, so that it is known in any context.
    rng, unlabelled = random.Random(0), dict.fromkeys(CATEGORIES, UNKNOWN)
    words = words + [
        tagged for word in [*classical.words()] * _CONTEXTS for tagged in (word, (rng.choice(words)[0], unlabelled))
    ]
    kinds, own, as_previous, as_next = slots(with_ta_marbuta(_tokens(words)))
    columns = np.vstack([own[:, kinds], as_previous[:, np.roll(kinds, 1)], as_next[:, np.roll(kinds, -1)]]).T
    rows = np.arange(0, columns.size + 1, columns.shape[1])
    matrix = csr_matrix((np.ones(columns.size), columns.ravel(), rows), shape=(len(words), 1 << BITS))
    blocks = []
    for category, values in CATEGORIES.items():
        given = _values(words, category)
        usable = (given != UNKNOWN) & ((given != "") | (category not in _INFLECTIONS))
        fitted = LinearSVC(C=0.05, fit_intercept=False, dual=True, random_state=0).fit(matrix[usable], given[usable])
        coefficients = fitted.coef_ if len(fitted.classes_) > 2 else np.vstack([-fitted.coef_, fitted.coef_])
        block = np.zeros((1 << BITS, len(values)))
        block[:, [values.index(value) for value in fitted.classes_]] = coefficients.T
        blocks.append(block * 127 / np.abs(block).max())
    return np.hstack(blocks).round().astype(np.int8)


def accuracy(weights: Weights, words: list[Tagged]) -> dict[str, tuple[float, float, int]]:
    """For each category: the share right, the share that the commonest value would get, and the words counted.

    An inflection is counted on the words that have it, and a wrong part of speech there is a wrong inflection.
    """
    codes, figures = tag(_tokens(words), weights).codes, {}
    for column, (category, values) in enumerate(CATEGORIES.items()):
        given = _values(words, category)
        usable = (given != UNKNOWN) & ((given != "") | (category not in _INFLECTIONS))
        right = (np.array(values)[codes[:, column]] == given)[usable]
        commonest = np.unique(given[usable], return_counts=True)[1].max()
        figures[category] = float(right.mean()), commonest / len(right), len(right)
    return figures


def main(language: Path) -> None:
    padt = language / "ud_arabic_padt_r1.2"
    sources = padt / "ar-ud-dev.conllu", language / "ud_arabic_pud" / "ar_pud-ud-test.conllu"
    weights = fit([word for path in sources for word in treebanks.read(path)])
    PATH.write_bytes(save({"weights": weights}))
    for category, (right, commonest, count) in accuracy(weights, [*treebanks.read(padt / "ar-ud-test.conllu")]).items():
        print(f"{category}: {right:.3f} of {count:,} words (the commonest value: {commonest:.3f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "language")

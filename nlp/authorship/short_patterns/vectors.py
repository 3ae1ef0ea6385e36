"""Word vectors: trained on a run's texts, or taken from a word2vec file such as AraVec's."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from nlp.messages import InputError, _
from nlp.specs import Progress
from nlp.text import Tokens, tokenise
from nlp.text.alphabet import to_arabic

Vectors = NDArray[np.float32]

FEWEST_OCCURRENCES = 5
VOCABULARY = 20_000
MOST_READ = 300_000
"""Of a file's words, which word2vec writes commonest first."""
MOST_DIMENSIONS = 600
_EPOCHS = 5
_SENTENCE = 1000
_DOUBLED = re.compile(r"([اوي])\1+")


def levelled(tokens: Tokens) -> list[str]:
    """The normal forms, with doubled long vowels made single as for AraVec, and a hamza after ya put on its seat."""
    return _DOUBLED.sub(r"\1", to_arabic(tokens.letters).replace("يء", "ي")).split()


def embed(
    texts: Sequence[list[str]], dimensions: int, seed: int, installed: bytes | None, progress: Progress
) -> tuple[dict[str, int], Vectors]:
    """Each word's row, and the rows. Row 0 is the blank that stands for every word without a vector."""
    counts = Counter(chain.from_iterable(texts))
    if installed:
        words, vectors = _look_up(installed, counts)
    else:
        counts = Counter({word: count for word, count in counts.most_common(VOCABULARY) if count >= FEWEST_OCCURRENCES})
        words, vectors = _train(texts, counts, dimensions, seed, progress)
    rows = {word: row for row, word in enumerate(words, 1)}
    return rows, np.pad(_whitened(vectors, dimensions), ((1, 0), (0, 0)))


def _train(
    texts: Sequence[list[str]], counts: Counter[str], dimensions: int, seed: int, progress: Progress
) -> tuple[list[str], Vectors]:
    from gensim.models import Word2Vec

    if len(counts) < 2:
        raise InputError(_("Too few words recur in these texts to learn from. Add longer texts."))
    sentences = [text[first : first + _SENTENCE] for text in texts for first in range(0, len(text), _SENTENCE)]
    # CBOW, as in AraVec. With more than one thread the result would not repeat.
    model = Word2Vec(vector_size=dimensions, min_count=1, workers=1, seed=seed)
    model.build_vocab_from_freq(counts)
    rates = np.linspace(0.05, 0.001, _EPOCHS + 1)
    for epoch in range(_EPOCHS):
        progress(_("Learning word vectors"), epoch / _EPOCHS)
        model.min_alpha_yet_reached = rates[epoch]  # Or gensim takes the next epoch for a mistake, and warns.
        model.train(
            sentences, total_examples=len(sentences), epochs=1, start_alpha=rates[epoch], end_alpha=rates[epoch + 1]
        )
    return model.wv.index_to_key, model.wv.vectors


def _look_up(installed: bytes, counts: Counter[str]) -> tuple[list[str], Vectors]:
    arrays = load(installed)
    known = {word: row for row, word in enumerate(arrays["words"].tobytes().decode().split()) if word in counts}
    if 2 * sum(counts[word] for word in known) < counts.total() or len(known) < 2:
        raise InputError(_("The word vectors know fewer than half of these texts' words. Train vectors on the texts."))
    return list(known), arrays["vectors"][list(known.values())].astype(np.float32)


def _whitened(vectors: Vectors, dimensions: int) -> Vectors:
    """The main axes, evened out, at length one. Vectors from little text all point one way, which slows learning."""
    centred = _unit(vectors).astype(np.float64)
    centred -= centred.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    variances, axes = variances[::-1][:dimensions], axes[:, ::-1][:, :dimensions]
    return _unit(centred @ (axes / np.sqrt(variances.clip(min=0) + 0.01 * variances.mean() + 1e-12)))


def _unit(vectors: NDArray[np.floating]) -> Vectors:
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)).astype(np.float32)


def read_word2vec(path: Path) -> bytes:
    """For `Method.run(models=...)`, from word2vec's text format or, if the name ends in `.bin`, its binary one."""
    from gensim.models import KeyedVectors

    refusal = InputError(
        _(
            "%(file)s is not a word2vec file of Arabic words with at most %(most)s dimensions. A binary file's name "
            "must end in .bin. Export a gensim model with save_word2vec_format first.",
            file=str(path),
            most=MOST_DIMENSIONS,
        )
    )
    try:
        with path.open("rb") as file:
            _count, dimensions = map(int, file.readline(100).split())
            # gensim would read on to the end of the file in search of the first word's end.
            has_word = b" " in file.read(1000)
        if not has_word or not 2 <= dimensions <= MOST_DIMENSIONS:
            raise refusal
        found = KeyedVectors.load_word2vec_format(
            str(path.resolve()), binary=path.suffix == ".bin", limit=MOST_READ, unicode_errors="replace"
        )
    except (ValueError, EOFError, OSError) as error:
        raise refusal from error
    rows: dict[str, int] = {}
    for row, key in enumerate(found.index_to_key):
        if len(words := levelled(tokenise(key or ""))) == 1:  # Of several spellings, the commonest stands.
            rows.setdefault(words[0], row)
    vectors = found.vectors[list(rows.values())]
    if len(rows) < 2 or not np.isfinite(vectors).all():
        raise refusal
    return save(
        {"words": np.frombuffer(" ".join(rows).encode(), np.uint8), "vectors": _unit(vectors).astype(np.float16)}
    )

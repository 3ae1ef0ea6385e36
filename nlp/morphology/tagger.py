"""The built-in tagger: a linear model over hashed pieces of a word and its two neighbours.

The pieces are weighed once for each distinct word, so a long text costs little more than three look-ups a word.
"""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from nlp.morphology.tags import CATEGORIES, Tags
from nlp.text import Tokens
from nlp.text.tokens import mix

PATH = Path(__file__).parents[1] / "data" / "tagger" / "weights.safetensors"
BITS = 16

Slots = NDArray[np.intp]
Weights = NDArray[np.int8]

# Letters that can be affixes or long vowels keep their identity in a word's pattern; the others are all alike.
_PATTERN = bytes(letter if letter in b" AwytmnlhpCs" else ord("c") for letter in range(256))


def model() -> dict[str, str]:
    """The tagger's entry in `Result.models`."""
    return {"tagger": hashlib.sha256(PATH.read_bytes()).hexdigest()}


@cache
def _weights() -> Weights:
    return load_file(PATH)["weights"]


def tag(tokens: Tokens, weights: Weights | None = None) -> Tags:
    """The lemmas are only the words less their attached particles and article."""
    weights = _weights() if weights is None else weights
    spelt = with_ta_marbuta(tokens)
    kinds, *pieces = slots(spelt)
    own, as_previous, as_next = (sum(weights[column].astype(np.int16) for column in piece) for piece in pieces)
    scores = np.asarray(own)[kinds]
    scores[1:] += np.asarray(as_previous)[kinds[:-1]]
    scores[:-1] += np.asarray(as_next)[kinds[1:]]
    ends = np.cumsum([len(values) for values in CATEGORIES.values()])
    part, tense, person, number, *particles = np.split(scores, ends[:-1], axis=1)
    parts = part.argmax(axis=1)
    verb, inflected = parts == CATEGORIES["part"].index("verb"), parts != CATEGORIES["part"].index("other")
    # The inflections were learnt only from words that have them, so the part of speech says where they apply.
    inflections = [
        (s[:, 1:].argmax(axis=1) + 1) * has for s, has in ((tense, verb), (person, verb), (number, inflected))
    ]
    codes = np.column_stack([parts, *inflections, *(s.argmax(axis=1) for s in particles)]).astype(np.uint8)
    return Tags(codes, _stems(tokens, Tags(codes, tokens.keys)))


def with_ta_marbuta(tokens: Tokens) -> Tokens:
    """The normal form writes it as ha, but it tells a feminine noun from a pronoun."""
    if not len(tokens):
        return tokens
    start, end = tokens.span(0, len(tokens))
    codes = np.frombuffer(tokens.text[start:end].encode("utf-32-le", "surrogatepass"), np.uint32)
    places = np.flatnonzero(codes == ord("ة")) + start
    words = np.searchsorted(tokens.starts, places, "right") - 1
    letters = np.frombuffer(tokens.letters, np.uint8).copy()
    lasts = tokens.bounds[words[places < tokens.ends[words]] + 1] - 2
    letters[lasts[letters[lasts] == ord("h")]] = ord("p")
    return Tokens(tokens.text, letters.tobytes(), tokens.starts, tokens.ends)


def slots(spelt: Tokens) -> tuple[Slots, Slots, Slots, Slots]:
    """Each word's number among the distinct words, and for those the rows of weights that they bring: to themselves,
    to the word after, and to the word before."""
    keys, examples, kinds = np.unique(spelt.keys, return_index=True, return_inverse=True)
    firsts, lengths = spelt.bounds[examples], np.diff(spelt.bounds)[examples] - 1
    letters, pattern = (
        np.ndarray(len(text), "<u8", text + bytes(8), strides=(1,))
        for text in (spelt.letters, spelt.letters.translate(_PATTERN))
    )

    def piece(skip: int | Slots, size: int | Slots, source: NDArray[np.uint64] = letters) -> NDArray[np.uint64]:
        skip = np.clip(skip, 0, lengths)
        width = np.clip(np.minimum(size, lengths - skip), 0, 7).astype(np.uint64)
        return source[firsts + skip] & ((np.uint64(1) << np.uint64(8) * width) - np.uint64(1))

    joined = np.isin(piece(0, 1), [ord("w"), ord("f")]).astype(np.intp)
    length = (lengths - joined).clip(max=9).astype(np.uint64) << np.uint64(56)
    heads, tails = [piece(joined, n) for n in (1, 2, 3, 4)], [piece(lengths - n, n) for n in (1, 2, 3, 4)]
    article = (heads[1] == int.from_bytes(b"Al", "little")) * 2
    own = [
        np.zeros_like(keys),
        keys,
        piece(joined, 7),
        piece(joined + article, 7),
        *(piece(0, n) for n in (1, 2, 3)),
        *heads,
        *tails,
        heads[0] + length,
        heads[1] + length,
        tails[0] + length,
        tails[1] + length,
        heads[0] + (tails[0] << np.uint64(32)) + length,
        heads[1] + (tails[1] << np.uint64(32)),
        piece(joined, 7, pattern),
        piece(joined + article, 7, pattern),
        piece(lengths - 4, 4, pattern),
        *(piece(joined + article, lengths - joined - article - n) for n in (1, 2)),
        *(piece(joined + skip, 3) for skip in (1, 2, 3)),
    ]
    neighbour = [piece(joined, 7), piece(0, 1), heads[1], tails[0], heads[1] + (tails[0] << np.uint64(32))]
    return kinds, _hashed(own, 0), _hashed(neighbour, 100), _hashed(neighbour, 200)


def _hashed(pieces: list[NDArray[np.uint64]], salt: int) -> Slots:
    salts = mix(np.arange(salt + 1, salt + 1 + len(pieces), dtype=np.uint64))
    return (mix(np.array(pieces) ^ salts[:, None]) >> np.uint64(64 - BITS)).astype(np.intp)


def _stems(tokens: Tokens, tags: Tags) -> NDArray[np.uint64]:
    letters = np.frombuffer(tokens.letters + b"   ", np.uint8)
    firsts, ends = tokens.bounds[:-1], tokens.bounds[1:] - 1

    def ends_with(*endings: bytes) -> NDArray[np.bool_]:
        size = len(endings[0])
        last = sum(letters[ends - size + place].astype(np.intp) << 8 * place for place in range(size))
        return np.isin(last, [int.from_bytes(ending, "little") for ending in endings])

    content = ~tags.are("part", "other")
    starts = (firsts + tags.are("conjunction", "yes") + (tags.are("preposition", "yes") & content)).clip(max=ends)
    after_lam = (starts > firsts) & (letters[starts - 1] == ord("l")) & (letters[starts] == ord("l"))
    article = (letters[starts] == ord("A")) & (letters[starts + 1] == ord("l"))
    length = 2 * article + after_lam
    # Without its article the name of God would be `lahu`.
    divine = (ends - starts - length == 2) & ends_with(b"lh")
    starts = starts + length * (tags.are("part", "noun", "adjective") & ~divine)
    ending = np.select([ends_with(b"hmA", b"kmA"), ends_with(b"hA", b"hm", b"hn", b"km", b"kn", b"nA")], [3, 2], 1)
    stops = ends - ending * (content & ~tags.are("pronoun", ""))
    whole = stops - starts < 2
    edges = np.zeros(len(tokens.letters) + 1, np.int8)
    edges[np.where(whole, firsts, starts)], edges[np.where(whole, ends, stops)] = 1, -1
    keep = np.cumsum(edges[:-1], dtype=np.int8).astype(bool)
    keep[ends] = True
    return Tokens(tokens.text, letters[:-3][keep].tobytes(), tokens.starts, tokens.ends).keys

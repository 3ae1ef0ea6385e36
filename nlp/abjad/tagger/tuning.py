"""Teaching the tagger a project's reviewed numerals, without its forgetting what it knew."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from nlp.abjad.decoding import words_of
from nlp.abjad.letters import Order, plain
from nlp.abjad.specs import TRAINER
from nlp.abjad.tagger import gate
from nlp.abjad.tagger.features import FIXED_FEATURES, UNSURE, WINDOW, Form, Lexicon, Passage, Tag, folded, form_of
from nlp.abjad.tagger.model import Tagger, built_in
from nlp.abjad.tagger.network import Network, fit
from nlp.abjad.training.sentences import Writer
from nlp.abjad.words import Words
from nlp.messages import InputError, _
from nlp.specs import Progress
from nlp.text import Span

MOST_REVIEWED = TRAINER.max_findings
STEPS = 120
_SHARE = 24
"""Windows in a batch from each of three sources: reviewed, unreviewed and generated."""
_SURE = 0.98
_REHEARSED = 1500


@dataclass(frozen=True)
class Example:
    """A text with the ranges that were accepted as numerals and those that were rejected. The rest is unreviewed."""

    text: str
    accepted: Sequence[Span] = ()
    rejected: Sequence[Span] = ()
    order: Order = "eastern"


def fine_tune(
    examples: Sequence[Example], progress: Progress = lambda stage, done: None, *, seed: int = 0, steps: int = STEPS
) -> bytes:
    """A tagger's file, for `Tagger.from_bytes`. It always starts from the built-in one.

    Each batch also rehearses generated sentences, and unreviewed parts of the same texts with the tags that the
    built-in tagger is sure of.
    """
    if sum(len(example.accepted) + len(example.rejected) for example in examples) > MOST_REVIEWED:
        raise InputError(_("Fine-tuning takes at most %(most)s findings. Choose fewer texts.", most=MOST_REVIEWED))
    base, rng = built_in(), random.Random(seed)
    reviewed: list[tuple[Passage, Order]] = []
    rehearsed: list[tuple[Passage, Order]] = []
    new_words: set[str] = set()
    accepted_words: set[str] = set()
    for number, example in enumerate(examples):
        progress(_("Reading the reviewed findings"), 0.2 * number / len(examples))
        words = words_of(example.text)
        known = known_tags(words, example)
        if not known:
            continue
        accepted_words.update(words.letters(index) for index, tag in known.items() if tag == Tag.NUMERAL)
        new_words.update(folded(words.letters(index + step)) for index in known for step in (-1, 0, 1))
        shifts = range(gate.MARGIN, WINDOW - gate.MARGIN)
        firsts = [index - shift for index in known for shift in rng.sample(shifts, 4 if len(known) < 500 else 1)]
        reviewed += _windows(base, words, firsts, known, example.order)
        others = [*base.candidates(words.tokens, example.order).tolist(), *range(0, len(words), 200)]
        others = rng.sample(others, min(len(others), _REHEARSED // len(examples) + 1))
        rehearsed += _windows(base, words, [index - rng.choice(shifts) for index in others], known, example.order)
    if not reviewed:
        raise InputError(_("There is nothing to learn from yet. Accept or reject some suggested numerals first."))

    tagger = _extended(base, new_words, accepted_words)
    writer = Writer(base.everyday, seed)
    generated: list[tuple[Passage, Order]] = [
        (writer.window(), "eastern") for _ in range(min(_REHEARSED, steps * _SHARE))
    ]
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        batches = _batches([_encoded(tagger.lexicon, source) for source in (reviewed, rehearsed, generated)])
        fit(tagger.network, batches, steps, 2e-3, lambda step, loss: progress(_("Training"), 0.2 + 0.8 * step / steps))
    return tagger.to_bytes()


def words_in(words: Words, span: Span) -> range:
    return range(np.searchsorted(words.tokens.ends, span[0], "right"), np.searchsorted(words.tokens.starts, span[1]))


def known_tags(words: Words, example: Example) -> dict[int, int]:
    known: dict[int, int] = {}
    for spans, tag in ((example.rejected, Tag.OTHER), (example.accepted, Tag.NUMERAL)):
        for start, end in spans:
            if not 0 <= start < end <= len(words.text):
                raise InputError(_("A reviewed range lies outside its text."))
            inside = words_in(words, (start, end))
            for index in inside:
                form = form_of(words.letters(index), example.order)
                # Inside a quantity a waw may be the conjunction, and a word such as في may only look misdotted.
                is_inner = inside[0] < index < inside[-1]
                if form and not (
                    tag == Tag.NUMERAL and is_inner and (words.letters(index) == "و" or form > Form.LARGE)
                ):
                    known[index] = tag
    return known


def _contexts(words: Words, index: int) -> tuple[tuple[int, str], ...]:
    return tuple((step, words.normal(index + step)) for step in (-1, 1))


def _windows(
    base: Tagger, words: Words, firsts: list[int], known: dict[int, int], order: Order
) -> Iterator[tuple[Passage, Order]]:
    contexts = {cue for index in known for cue in _contexts(words, index)}
    for first, chances in zip(firsts, base.read(words.tokens, firsts, order), strict=True):
        passage = Passage.of(words.tokens, first, first + WINDOW)
        guesses = np.where(chances.max(-1) > _SURE, chances.argmax(-1), UNSURE).tolist()
        for at, word in enumerate(passage.words):
            # The built-in tagger must not outvote the reviewer on an unreviewed word with a like neighbour.
            if form_of(plain(word), order) and any(cue in contexts for cue in _contexts(words, first + at)):
                guesses[at] = UNSURE
        passage.tags = [known.get(index, guess) for index, guess in enumerate(guesses, first)]
        yield passage, order


def _extended(base: Tagger, new_words: set[str], accepted_words: set[str]) -> Tagger:
    """A copy that has a row for each new word, at first that of an unknown word, and looks at every accepted word."""
    added = sorted(new_words - {"", *base.lexicon.words})
    lexicon = Lexicon([*base.lexicon.words, *added], base.lexicon.per_million)
    weights = base.network.state_dict()
    table = weights["embedding.weight"]
    network = Network(len(lexicon.words)).to(table.device)
    network.load_state_dict(
        weights | {"embedding.weight": torch.cat((table, table[FIXED_FEATURES].expand(len(added), -1)))}
    )
    return Tagger(network, lexicon, [word for word in base.everyday if word not in accepted_words or word == "و"])


def _encoded(lexicon: Lexicon, windows: list[tuple[Passage, Order]]) -> tuple[Tensor, Tensor]:
    features = np.concatenate([lexicon.encode([passage], order) for passage, order in windows])
    return torch.from_numpy(features), torch.tensor([passage.tags for passage, _order in windows])


def _batches(sources: list[tuple[Tensor, Tensor]]) -> Iterator[tuple[Tensor, Tensor]]:
    while True:
        picks = [(features, tags, torch.randint(len(tags), (_SHARE,))) for features, tags in sources]
        yield (
            torch.cat([features[rows] for features, _tags, rows in picks]),
            torch.cat([tags[rows] for _features, tags, rows in picks]),
        )

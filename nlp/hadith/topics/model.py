"""A trained topic model: its suggestions, the words that speak for them, and its bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import msgspec
import numpy as np

from nlp.hadith import lexicon, specs
from nlp.hadith.isnad.split import matn_batches
from nlp.hadith.parallels import Bags
from nlp.hadith.storage import Arrays, Format, built_in_hash, built_in_path
from nlp.hadith.topics.calibration import pool, probabilities
from nlp.hadith.topics.lessons import Scorer
from nlp.hadith.words import Indices, Words
from nlp.messages import _
from nlp.specs import Progress, Value

FORMAT = Format("topics", 1, _("topic model"))

MAX_TOPICS = 500

_WORDS_SHOWN = 5


@dataclass(frozen=True)
class Evidence:
    """A word that speaks for a topic, with its first range in the text as given."""

    word: str
    start: int
    end: int


@dataclass(frozen=True)
class Suggestion:
    topic: str
    probability: float
    """That the report, or a parallel of it, would be filed under this topic."""
    words: tuple[Evidence, ...] = ()
    """The strongest first."""
    is_prior: bool = False
    """The model knows no telling word of the matn, so the probability is only how common the topic is."""


class About(msgspec.Struct, frozen=True):
    method: str
    version: int
    settings: dict[str, Value]
    seed: int
    topics: list[str]
    reports: int
    lexicon: str
    """The hash of the lexicon that the model was trained with, and needs."""


class TopicModel:
    def __init__(self, about: About, arrays: Arrays) -> None:
        self.about = about
        self._arrays = arrays
        self.scorer: Scorer = import_module(specs.get(about.method).module).Scorer(arrays, len(about.topics))

    def to_bytes(self) -> bytes:
        return FORMAT.pack(self._arrays, self.about)

    @classmethod
    def from_bytes(cls, data: bytes) -> "TopicModel":
        arrays, note = FORMAT.unpack(data)
        with FORMAT.reading():
            about = msgspec.convert(note, About)
            if about.lexicon != built_in_hash("lexicon"):
                raise FORMAT.outdated()
            if not 1 < len(about.topics) <= MAX_TOPICS:
                raise ValueError("Too many topics, or too few.")
            model = cls(about, arrays)
            # Arrays that do not fit together fail here, and not in the middle of someone's work.
            model.categorise(["الصلاة"], [0])
            return model

    def categorise(
        self,
        texts: Sequence[str],
        matn_starts: Sequence[int] | None = None,
        *,
        count: int = 3,
        explain: bool = True,
        together: bool = True,
        progress: Progress = lambda stage, done: None,
    ) -> list[list[Suggestion]]:
        """The likeliest topics of whole reports or matns. Without `matn_starts`, the built-in model finds them.

        Unless `together` is false, parallels among the texts inform each other, which is more accurate.
        """
        if not texts:
            return []
        parts, own = [], []
        for words, done in matn_batches(texts, matn_starts):
            progress(_("Suggesting topics"), 0.8 * done)
            parts.append(words)
            own.append(self.scorer.scores(words))
        scores, versions = np.vstack(own), np.zeros(len(texts), np.float32)
        if together:
            bags = Bags.join([Bags.of(words) for words in parts])
            scores, versions = pool(scores, bags.among_themselves(lambda stage, done: progress(stage, 0.8 + done / 10)))
        # A report without versions here is only known to have none if these texts hold as many as the training table.
        alone, among = self._arrays["calibration"]
        calibration = alone + (among - alone) * min((versions > 0).mean() / max(self._arrays["retold"][0], 1e-6), 1)
        found: list[list[Suggestion]] = []
        for words in parts:
            progress(_("Suggesting topics"), 0.9 + len(found) / len(texts) / 10)
            rows = slice(len(found), len(found) + len(words))
            chances = probabilities(scores[rows], versions[rows], calibration)
            telling = lexicon.built_in().rarity(words.form_stems) >= lexicon.COMMON
            # Calibration never saw a report without a known word, and may make a certainty of its scores.
            unknown = words.form_counts @ (telling & self.scorer.knows(words.form_stems)) == 0
            chances[unknown] = self._arrays["shares"]
            best = np.argsort(-chances, axis=1, kind="stable")[:, :count]
            reasons = self._evidence(words, telling, best, unknown) if explain else {}
            shown = np.take_along_axis(chances, best, 1).tolist()
            found += [
                [
                    Suggestion(self.about.topics[topic], chance, tuple(reasons.get((text, rank), ())), is_prior)
                    for rank, (topic, chance) in enumerate(zip(topics, shown[text], strict=True))
                ]
                for text, (topics, is_prior) in enumerate(zip(best.tolist(), unknown.tolist(), strict=True))
            ]
        return found

    def _evidence(
        self, words: Words, telling: np.ndarray, best: Indices, unknown: np.ndarray
    ) -> dict[tuple[int, int], list[Evidence]]:
        """For each text and rank, the words that point most to that topic when read alone."""
        reasons: dict[tuple[int, int], list[Evidence]] = {}
        if not telling.any():
            return reasons
        alone = self.scorer.word_scores(words.each_form())
        stems = np.unique(words.form_stems, return_inverse=True)[1][words.kinds]
        firsts = np.unique(words.owners * len(words.forms) + stems, return_index=True)[1]
        firsts = firsts[telling[words.kinds[firsts]] & ~unknown[words.owners[firsts]]]
        owners, kinds = words.owners[firsts], words.kinds[firsts]
        places = np.arange(len(firsts)) - np.searchsorted(owners, owners)
        # A word speaks for a topic only if that is among the first that it suggests.
        bar = np.maximum(alone.max(1) / 3, 1e-6)
        spell = cache(words.forms.spelling)
        starts, ends = (
            words.tokens.starts - words.offsets[words.owners],
            words.tokens.ends - words.offsets[words.owners],
        )
        for rank, topics in enumerate(best.T):
            strengths = alone[kinds, topics[owners]]
            strengths[strengths < bar[kinds]] = 0
            order = np.lexsort((-strengths, owners))
            enough = np.maximum(strengths[order][np.arange(len(order)) - places] / 3, 1e-6)
            chosen = firsts[order[(places < _WORDS_SHOWN) & (strengths[order] >= enough)]]
            columns = (column[chosen].tolist() for column in (words.owners, words.kinds, starts, ends))
            for text, kind, start, end in zip(*columns, strict=True):
                reasons.setdefault((text, rank), []).append(Evidence(spell(kind), start, end))
        return reasons


@cache
def built_in() -> TopicModel:
    """The model for the built-in scheme, trained on the six books. Its topics are the ids of `scheme.TOPICS`."""
    return TopicModel.from_bytes(built_in_path("topics").read_bytes())

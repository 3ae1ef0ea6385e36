"""Training a topic model on any scheme, with the cross-validation that measures and calibrates it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from nlp.hadith import specs
from nlp.hadith.isnad.split import matn_batches
from nlp.hadith.matrices import count
from nlp.hadith.parallels import Bags
from nlp.hadith.storage import built_in_hash
from nlp.hadith.topics.calibration import calibrate, pool, probabilities
from nlp.hadith.topics.lessons import Lessons
from nlp.hadith.topics.model import MAX_TOPICS, About, TopicModel
from nlp.hadith.topics.quality import describe
from nlp.hadith.words import Indices, Words
from nlp.messages import InputError, _
from nlp.results import Result, Section
from nlp.specs import Progress, Value

FOLDS = 5
MAX_WORDS = 5_000_000
"""Of matn: over three times the six books."""


@dataclass(frozen=True)
class Trained:
    model: TopicModel
    quality: Result


def read_lessons(
    texts: Sequence[str], topics: Sequence[str], matn_starts: Sequence[int] | None, progress: Progress
) -> tuple[Lessons, list[str]]:
    """The matns with their parallels, and the names of the topics."""
    if len(texts) != len(topics):
        raise ValueError("There must be one topic for each text.")
    names = sorted(set(topics))
    if len(names) < 2:
        raise InputError(_("A model needs reports of at least two topics."))
    if len(names) > MAX_TOPICS:
        raise InputError(
            _(
                "There are %(found)s topics, and a model can learn %(most)s. Merge some.",
                found=len(names),
                most=MAX_TOPICS,
            )
        )
    parts: list[Words] = []
    for part, done in matn_batches(texts, matn_starts):
        progress(_("Reading the reports"), done / 2)
        parts.append(part.without_text())
        if sum(len(part.tokens) for part in parts) > MAX_WORDS:
            raise InputError(_("A model can be trained on %(most)s words at most. Use fewer reports.", most=MAX_WORDS))
    words = Words.join(parts)
    if not len(words.tokens):
        raise InputError(_("None of these reports has a matn in Arabic to learn from."))
    parallels = Bags.of(words).among_themselves(lambda stage, done: progress(stage, (1 + done) / 2))
    numbers = {name: number for number, name in enumerate(names)}
    return Lessons(words, np.array([numbers[topic] for topic in topics]), len(names), parallels), names


def train(
    texts: Sequence[str],
    topics: Sequence[str],
    matn_starts: Sequence[int] | None = None,
    *,
    method: str = specs.TRAINERS[0].id,
    parameters: Mapping[str, Value] | None = None,
    seed: int = 0,
    progress: Progress = lambda stage, done: None,
) -> Trained:
    """Learn from whole reports or matns, with one topic each. A report with two topics is given twice."""
    trainer = specs.get(method)
    settings = trainer.settings(parameters or {})
    learner = import_module(trainer.module)

    def within(first: float, size: float) -> Progress:
        return lambda stage, done: progress(stage, first + size * done)

    lessons, names = read_lessons(texts, topics, matn_starts, within(0, 0.1))
    folds = assign_folds(lessons, seed)
    needed = np.searchsorted(np.cumsum(np.bincount(folds)), int(settings["checked"])) + 1
    rounds = min(int(needed), int(folds.max()) + 1) if folds.any() else 0
    share = 0.9 / (rounds + 1)
    scores = np.zeros((len(folds), len(names)), np.float32)
    taught = np.zeros(len(folds), bool)
    for fold in range(rounds):
        held, rest = folds == fold, lessons.where(folds != fold)
        arrays = learner.fit(rest, settings, seed, within(0.1 + fold * share, share))
        scores[held] = learner.Scorer(arrays, len(names)).scores(lessons.words.of_texts(held))
        taught[held] = np.isin(lessons.labels[held], rest.labels)

    # Parallels share a fold, so no report is helped by one that the model has seen.
    pooled, versions = pool(scores, lessons.parallels)
    fitting = lessons.fitting.toarray() > 0
    # The final model knows every topic, so a round that could not know a report's topic says nothing of its sureness.
    calibration = calibrate(pooled[taught], versions[taught], fitting[taught])
    alone = calibrate(scores[taught], 0 * versions[taught], fitting[taught])
    arrays = learner.fit(lessons, settings, seed, within(1 - share, share))
    about = About(trainer.id, trainer.version, settings, seed, names, len(texts), built_in_hash("lexicon"))
    model = TopicModel(
        about,
        arrays
        | {
            "calibration": np.stack((alone, calibration)),
            "shares": fitting.mean(0),
            "retold": np.array([(versions > 0).mean()]),
        },
    )
    checked = folds < rounds
    chances = probabilities(pooled[checked], versions[checked], calibration)
    shapes = describe(names, lessons.labels, checked, chances, fitting[checked])
    return Trained(model, Result([Section(shapes)], {name: built_in_hash(name) for name in ("isnad", "lexicon")}))


def assign_folds(lessons: Lessons, seed: int) -> Indices:
    """Parallels and identical matns share a fold, and each topic's groups are dealt round the folds."""
    words, size = lessons.words, len(lessons.labels)
    bounds = words.tokens.bounds[words.firsts].tolist()
    seen: dict[bytes, int] = {}
    twins = np.array([seen.setdefault(words.tokens.letters[bounds[i] : bounds[i + 1]], i) for i in range(size)])
    links = sparse.csr_array(lessons.parallels + count(np.arange(size), twins, (size, size)))
    total, groups = connected_components(links, directed=False)
    topics = lessons.labels[np.unique(groups, return_index=True)[1]]
    order = np.lexsort((np.random.default_rng(seed).random(total), topics))
    return (np.argsort(order) % FOLDS)[groups]

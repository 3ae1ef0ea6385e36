"""From the chosen works to a table of frequencies, with a row for each text or sample."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlp.authorship.distances import Floats, z_scores
from nlp.authorship.explore.features import Features, choose
from nlp.authorship.frequencies import frequency_table
from nlp.authorship.guards import FEWEST_WORDS, guard, part, reference_words
from nlp.messages import InputError, Message, _
from nlp.results import Column, Node, Place, Table
from nlp.specs import Request
from nlp.text import Tokens
from nlp.works import Work


@dataclass(frozen=True)
class Sample:
    work: Work
    label: str
    family: int
    """The same for the samples of one work and of its other editions."""
    tokens: Tokens
    place: Place | None = None

    @property
    def author(self) -> str:
        return self.work.author.name if self.work.author else ""


@dataclass(frozen=True)
class Sampled:
    samples: list[Sample]
    features: Features
    names: list[str]
    table: Floats
    scores: Floats
    """The table as z-scores."""
    notes: list[Message]

    def nodes(self) -> list[Node]:
        """Where some texts have an author, those without one are stressed."""
        some_known = any(sample.author for sample in self.samples)
        return [Node(sample.label, sample.author, some_known and not sample.author) for sample in self.samples]


def enough(work: Work, tokens: Tokens) -> Tokens:
    if len(tokens) < FEWEST_WORDS:
        raise InputError(
            _("%(title)s has too few words once its Qur'an quotations are set aside. Leave it out.", title=work.title)
        )
    return tokens


def style_words(work: Work) -> Tokens:
    return enough(work, reference_words(work))


def slices(tokens: Tokens, words: int, most: int | None = None) -> list[Tokens]:
    """Consecutive slices, or `most` of them evenly spread. A text shorter than one slice stays whole."""
    count = max(len(tokens) // words, 1)
    chosen = np.linspace(0, count - 1, min(count, most or count)).round().astype(int)
    return [tokens.slice(number * words, (number + 1) * words) for number in chosen.tolist()]


def place_of(work: Work, tokens: Tokens) -> Place:
    return Place(work.id, *tokens.span(0, len(tokens)))


def distinct(labels: Sequence[str]) -> list[str]:
    """Number the labels that stand more than once."""
    totals, seen = Counter(labels), Counter[str]()
    numbered = []
    for label in labels:
        seen[label] += 1
        numbered.append(f"{label} ({seen[label]})" if totals[label] > 1 else label)
    return numbered


def sample(request: Request) -> Sampled:
    """Takes the progress to one half."""
    works, settings = request.inputs["texts"], request.parameters
    guarded = guard([], works, part(request.progress, 0, 0.25))
    rng, words, most = np.random.default_rng(request.seed), settings["sample_words"], settings["samples"]
    titles = distinct([work.title for work in works])
    samples = []
    for work, title, family, tokens in zip(works, titles, guarded.families.tolist(), guarded.known, strict=True):
        enough(work, tokens)
        if settings["sampling"] == "whole":
            samples.append(Sample(work, title, family, tokens))
        elif settings["sampling"] == "slices":
            cuts = enumerate(slices(tokens, words, most), 1)
            samples += [Sample(work, f"{title} #{n}", family, cut, place_of(work, cut)) for n, cut in cuts]
        else:
            draws = range(1, most + 1 if len(tokens) > words else 2)
            samples += [Sample(work, f"{title} #{n}", family, _drawn(tokens, words, rng)) for n in draws]
    if len(samples) < 3:
        raise InputError(_("At least three texts or samples are needed. Add a text, or take shorter samples."))

    features, counts = Features.named(settings["features"]), []
    for number, one in enumerate(samples):
        request.progress(_("Counting"), 0.25 + 0.25 * number / len(samples))
        counts.append(features.count(one.tokens))
    vocabulary = choose(counts, settings["commonest"], settings["culling"])
    table = frequency_table(counts, vocabulary)
    scores = z_scores(table, table)
    if not scores.any():
        raise InputError(_("These texts do not differ in anything that was counted. Choose different texts."))
    notes = list(guarded.notes)
    if len(vocabulary) < settings["commonest"]:
        notes.append(_("Only %(features)s features could be counted.", features=len(vocabulary)))
    if min(len(one.tokens) for one in samples) < 2000:
        notes.append(_("Some texts or samples have under 2,000 words. Their places are partly chance."))
    return Sampled(samples, features, features.names(vocabulary, [one.tokens for one in samples]), table, scores, notes)


def _drawn(tokens: Tokens, words: int, rng: np.random.Generator) -> Tokens:
    """Words from all over the text, drawn twenty at a time so that runs of words and letters stay whole."""
    blocks = np.zeros(-(-len(tokens) // 20), bool)
    blocks[rng.permutation(len(blocks))[: words // 20]] = True
    return tokens.where(np.repeat(blocks, 20)[: len(tokens)])


def stylo_table(sampled: Sampled) -> Table:
    """Laid out as stylo's `table_with_frequencies.txt`. stylo takes what precedes an underscore for the author."""
    headings = [f"{one.author.replace('_', ' ') or 'Unknown'}_{one.label}" for one in sampled.samples]
    return Table(
        title=_("Frequency table for stylo"),
        caption=_("A row for each feature, the commonest first, and a column for each text. The numbers are per cent."),
        columns=[Column(_("Feature")), *(Column(heading, digits=6) for heading in headings)],
        rows=[[name, *row] for name, row in zip(sampled.names, (100 * sampled.table.T).round(6).tolist(), strict=True)],
        download_only=True,
    )

"""Rebuild the built-in tagger: `python -m nlp.abjad.training.build CORPORA`.

CORPORA holds `abjad/` (whole books in `raw/`, and the test passages, which are cut out of every book first) and
`authors/` (ordinary prose, of which the `train` authors are used).
"""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
import torch
from numpy.typing import NDArray

from nlp.abjad.letters import plain
from nlp.abjad.tagger import gate
from nlp.abjad.tagger.features import Form, Lexicon, folded, form_of, numeral_part
from nlp.abjad.tagger.model import BUILT_IN, Tagger
from nlp.abjad.tagger.network import Network, fit
from nlp.abjad.training.samples import Book, Sampler
from nlp.abjad.training.sentences import Writer
from nlp.abjad.training.weak_labels import COMMON, Genre, Labeller
from nlp.abjad.words import keys_of
from nlp.device import best_device
from nlp.folders import read_file
from nlp.text import Tokens, tokenise
from nlp.text.fingerprints import covered, fingerprints

HELD_OUT = ("0255Jahiz", "0414AbuHayyanTawhidi", "0505Ghazali")
GENRES: dict[str, Genre] = {
    "Zij": "astronomy",
    "MilalWaDuwal": "numbers",
    "MadkhalLiNiqumakhus": "numbers",
    "TaqwimBuldan": "numbers",
    "SharhUsulLiUqlidis": "geometry",
    "TacliqCalaBatlamiyusFiTastih": "geometry",
    "BabusFiAczam": "geometry",
    "Manazir": "geometry",
}
SHINGLE = 5
WORDS = 5000
BATCH = 128


@dataclass
class Source:
    tokens: Tokens
    genre: Genre


def sources(corpora: Path) -> Iterator[Source]:
    tests = [line for path in sorted((corpora / "abjad").glob("*.jsonl")) for line in path.read_bytes().splitlines()]
    held = np.concatenate([fingerprints(tokenise(json.loads(line)["text"]).keys, SHINGLE) for line in tests])

    def source(text: str, title: str) -> Source:
        tokens = tokenise(text)
        shared = covered(np.isin(fingerprints(tokens.keys, SHINGLE), held), SHINGLE, len(tokens))
        edges = np.flatnonzero(np.diff(shared, prepend=False, append=False)).reshape(-1, 2)
        cuts = [0, *(at for first, last in edges for at in tokens.span(first, last)), len(text)]
        kept = " ¶ ".join(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
        return Source(tokenise(kept), GENRES.get(title, "prose"))

    whole = {path.name.split(".")[1]: path for path in sorted((corpora / "abjad" / "raw").iterdir())}
    for title, path in whole.items():
        yield source(read_file(path).text, title)
    for row in csv.DictReader((corpora / "authors" / "manifest.csv").read_text("utf-8").splitlines()):
        if row["split"] == "train" and row["author"] not in HELD_OUT and row["work"] not in whole:
            yield source((corpora / "authors" / row["author"] / f"{row['work']}.txt").read_text("utf-8"), row["work"])


def make_lexicon(texts: list[Source], writer: Writer) -> tuple[Lexicon, list[str]]:
    """The lexicon, and the everyday words among those that have the form of a numeral."""
    written: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for text in texts:
        written[text.genre == "prose"].update(re.findall("[\u0621-\u0652]+", text.tokens.text))
    prose: Counter[str] = Counter()
    for word, count in written[True].items():
        prose[plain(word)] += count
    million = prose.total() / 1e6
    rates = {
        word: round(count / million, 1)
        for word, count in prose.items()
        if word and count > 1 and (len(word) <= 2 or form_of(word) or (len(word) == 3 and count > 5 * million))
    }
    regular = [word for word in rates if Form.BELOW_60 <= form_of(word) <= Form.LARGE or word == "و"]
    everyday = [w for w in regular if rates[w] >= (gate.EVERYDAY if form_of(w) < Form.LARGE else 1.0)]

    weights: Counter[str] = Counter()
    for word, count in prose.most_common(20_000):
        weights[folded(word)] += count
    for word, count in written[False].items():
        weights[folded(plain(word))] += 30 * count
    for _ in range(3000):
        weights.update(dict.fromkeys(map(folded, writer.sentence().words), 100))
    # A rare numeral gets no row of its own, so that what is learned of one holds for all.
    words = [
        w
        for w, _count in weights.most_common()
        if w and (len(numeral_part(w)) > 3 or rates.get(w, 0) >= 5 or prose[w] > 5 * million or not form_of(w))
    ]
    return Lexicon(words[:WORDS], rates), everyday


def label(texts: list[Source], lexicon: Lexicon, everyday: list[str]) -> list[Book]:
    common = [word for word in everyday if lexicon.rate(word) >= COMMON]
    books = []
    for text in texts:
        passed_over = keys_of(everyday if text.genre == "prose" else common)
        candidates = gate.candidates(text.tokens, passed_over, "eastern")
        tags = Labeller(text.tokens, text.genre, lexicon).label(candidates)
        books.append(Book(text.tokens, tags, candidates, text.genre != "prose"))
    return books


def train(network: Network, features: NDArray[np.int16], tags: NDArray[np.int8], steps: int) -> Network:
    network = network.to(best_device())
    rng = np.random.default_rng(0)
    epochs = (rng.permutation(len(tags)) for _ in range(steps))
    rows = (batch for epoch in epochs for batch in np.array_split(epoch, len(tags) // BATCH))
    losses: list[float] = []

    def report(step: int, loss: float) -> None:
        losses.append(loss)
        if step % 200 == 199:
            click.echo(f"step {step + 1}: loss {np.mean(losses[-200:]):.3f}", err=True)

    batches = ((torch.from_numpy(features[batch]).int(), torch.from_numpy(tags[batch]).long()) for batch in rows)
    fit(network, batches, steps, 8e-3, report)
    return network


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=BUILT_IN)
@click.option("--windows", default=400_000, show_default=True)
@click.option("--steps", default=5000, show_default=True)
def main(corpora: Path, out: Path, windows: int, steps: int) -> None:
    texts = list(sources(corpora))
    lexicon, everyday = make_lexicon(texts, Writer(()))
    sampler = Sampler(label(texts, lexicon, everyday), Writer(everyday), lexicon)
    features, tags = [], []
    for _ in range(windows // 1000):
        passages = [sampler.window() for _ in range(1000)]
        features.append(lexicon.encode(passages).astype(np.int16))
        tags.append(np.array([passage.tags for passage in passages], np.int8))
    torch.manual_seed(0)
    network = train(Network(len(lexicon.words)), np.concatenate(features), np.concatenate(tags), steps)
    out.write_bytes(Tagger(network, lexicon, everyday).to_bytes())


if __name__ == "__main__":
    main()

"""How well and how fast Abjad numerals are found: `python -m benchmarks.abjad PART`."""

import json
import math
import random
import re
import resource
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import click
import numpy as np
import torch

from benchmarks.timing import CORPORA, best_times
from nlp.abjad.decoding import decode, words_of
from nlp.abjad.letters import dot_alternatives, write
from nlp.abjad.polynomials import Term
from nlp.abjad.quantities import UNSUPPORTED
from nlp.abjad.sexagesimal import places_of
from nlp.abjad.tables import decode_table
from nlp.abjad.tagger.features import WINDOW, Lexicon, Passage, Tag
from nlp.abjad.tagger.model import Tagger, built_in
from nlp.abjad.tagger.network import Network
from nlp.abjad.tagger.numerals import find_numerals
from nlp.abjad.training.build import train
from nlp.abjad.training.sentences import Writer
from nlp.abjad.training.templates import UNSEEN
from nlp.folders import read_file

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group()
@click.option("--corpora", type=FOLDER, default=CORPORA)
@click.pass_context
def main(context: click.Context, corpora: Path) -> None:
    context.obj = corpora


def report(name: str, right: int, given: int, wanted: int) -> None:
    figures = (
        f"precision {right / max(given, 1):.3f}, recall {right / wanted:.3f}, F1 {2 * right / (given + wanted):.4f}"
    )
    click.echo(f"{name}: {figures} ({wanted:,} to find)")


def _by_power(terms: list[Term] | tuple[Term, ...]) -> dict[int, Fraction]:
    return {power: sum((c for c, p in terms if p == power), Fraction()) for _coefficient, power in terms}


def _parsed(side: str) -> list[Term]:
    terms = re.findall(r"(-?)(?=[\dx])([\d/]*)\*?(x?)\^?(\d*)", side.replace(" ", ""))
    return [(Fraction(sign + (size or "1")), int(power or len(x))) for sign, size, x, power in terms]


@main.command()
@click.pass_obj
def passages(corpora: Path) -> None:
    """Real passages. A numeral or chronogram is right with its exact range and value."""
    numerals, equations = (
        [json.loads(line) for line in (corpora / "abjad" / f"{name}.jsonl").read_bytes().splitlines()]
        for name in ("numerals", "equations")
    )
    counts: dict[str, Counter[str]] = {"numerals": Counter(), "chronograms": Counter()}
    for case in numerals:
        found = decode(case["text"])
        given = {"chronograms": {(c.start, c.end, c.sum.total) for c in found.chronograms}}
        wanted = {"chronograms": [case["chronogram"]] if "chronogram" in case else [], "numerals": case["numerals"]}
        if "chronogram" not in case:
            given["numerals"] = {(n.start, n.end, n.reading.value) for q in found.quantities for n in q.numerals}
        for kind, spans in given.items():
            truth = {(item["start"], item["end"], item["value"]) for item in wanted[kind]}
            counts[kind].update(right=len(spans & truth), given=len(spans), wanted=len(truth))
    for kind, count in counts.items():
        report(kind, count["right"], count["given"], count["wanted"])
    right = sum(
        [[_by_power(e.formula.left), _by_power(e.formula.right)] for e in decode(case["text"]).equations]
        == [[_by_power(_parsed(side)) for side in case["equation"].split("=")]]
        for case in equations
    )
    click.echo(f"equations: {right} of {len(equations)} right")


@main.command()
@click.option("--steps", default=800)
def generated(steps: int) -> None:
    """Tag F1 on sentences from unseen templates: the built-in tagger, and small ones with and without the CRF."""
    base, tests = built_in(), list[Passage]()
    writer = Writer(base.everyday, 1, UNSEEN)
    while len(tests) < 2000:
        sentence = writer.sentence()
        if len(sentence.words) <= WINDOW:
            tests.append(sentence.padded(0, WINDOW - len(sentence.words)))
    teacher = Writer(base.everyday, 2)
    lessons = [teacher.window() for _ in range(30_000)]
    lexicon = Lexicon(sorted(base.lexicon.words), base.lexicon.per_million)
    features, tags = lexicon.encode(lessons).astype(np.int16), np.array([p.tags for p in lessons], np.int8)
    taggers = {"built-in": base}
    for name, crf in (("generated only, with CRF", True), ("generated only, without CRF", False)):
        torch.manual_seed(0)
        taggers[name] = Tagger(train(Network(len(lexicon.words), crf), features, tags, steps), lexicon, [])
    wanted = np.array([passage.tags for passage in tests])
    for name, tagger in taggers.items():
        given = tagger.probabilities(tests).argmax(-1)
        right = ((given == wanted) & (wanted != Tag.OTHER)).sum()
        report(name, right, (given != Tag.OTHER).sum(), (wanted != Tag.OTHER).sum())


@main.command()
@click.pass_obj
def prose(corpora: Path) -> None:
    """Numerals found in al-Jahiz and al-Tawhidi, all counted as false."""
    for author in ("0255Jahiz", "0414AbuHayyanTawhidi"):
        texts = [read_file(path).text for path in sorted((corpora / "authors" / author).iterdir())]
        found = sum(len(quantity.numerals) for text in texts for quantity in decode(text).quantities)
        words = sum(len(words_of(text)) for text in texts)
        click.echo(f"{author}: {found} in {words:,} words, {10_000 * found / words:.2f} in 10,000")


@main.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--seed", default=0)
def sample(file: Path, seed: int) -> None:
    """A hundred of a whole book's numbers, drawn at random, with the words around them to judge them by."""
    text = read_file(file).text
    found = decode(text).quantities
    click.echo(f"{len(found):,} numbers, {sum(q.confidence <= UNSUPPORTED for q in found):,} at 50% or less")
    for q in sorted(random.Random(seed).sample(found, min(100, len(found))), key=lambda q: q.start):
        before, after = text[max(q.start - 100, 0) : q.start].split()[-5:], text[q.end : q.end + 100].split()[:4]
        click.echo(" ".join([q.notation, f"{q.confidence:.0%}", *before, f"[{text[q.start : q.end]}]", *after]))


@main.command()
def tables() -> None:
    """Computed tables of 90 rows, each copied many times with one place given other dots."""
    functions: dict[str, Callable[[float], float]] = {
        "sine": lambda angle: 60 * math.sin(angle),
        "declination": lambda angle: math.degrees(math.asin(math.sin(angle) * math.sin(math.radians(23.5833)))),
        "solar equation": lambda angle: math.degrees(math.atan2(math.sin(2 * angle), 28.9 + math.cos(2 * angle))),
        "shadow": lambda angle: 12 / math.tan(angle),
    }
    rng, counts = random.Random(0), Counter[str]()
    for function in functions.values():
        values = [abs(function(math.radians(degrees))) for degrees in range(1, 91)]
        rows = [[write(place) for place in places_of(Fraction(value), 2)] for value in values]
        counts["false flags in right tables"] += sum(
            e.is_flagged for e in decode_table([[" ".join(r)] for r in rows])[0].entries
        )
        slips = [
            (at, place, other)
            for at, row in enumerate(rows)
            for place in range(3)
            for other in dot_alternatives(row[place])
        ]
        for at, place, other in rng.sample(slips, 50):
            copy = [[*row] for row in rows]
            copy[at][place] = other.letters
            entries = decode_table([[" ".join(row)] for row in copy])[0].entries
            proposal = entries[at].proposal
            counts.update(slips=1, flagged=entries[at].is_flagged)
            counts["rightly corrected"] += bool(proposal and proposal.proposed.letters == rows[at][place])
            counts["wrongly corrected"] += bool(proposal and proposal.proposed.letters != rows[at][place])
            counts["other rows flagged"] += sum(entry.is_flagged for entry in entries) - entries[at].is_flagged
    click.echo(dict(counts))


@main.command()
@click.pass_obj
def speed(corpora: Path) -> None:
    """The Ihya', with the gate and with the same network over every word, in windows that do not overlap."""
    paths = sorted((corpora / "ghazali" / "authentic").iterdir())
    text, tagger = "\n".join(read_file(path).text for path in paths), built_in()

    def every_word() -> None:
        tokens = words_of(text).tokens
        tagger.read(tokens, range(0, len(tokens), WINDOW))

    tasks = {
        "every word": every_word,
        "gated": lambda: find_numerals(words_of(text), tagger, "eastern"),
        "gated, with chronograms and equations": lambda: decode(text),
    }
    times = best_times(tasks, rounds=2)
    click.echo(f"{len(words_of(text)):,} words, {torch.get_num_threads()} threads")
    for name, taken in times.items():
        click.echo(f"{name}: {taken:.2f} s, {times['every word'] / taken:.1f} times as fast")


@main.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
def memory(file: str) -> None:
    """The peak memory of `tahqiq abjad FILE`, on Linux."""
    subprocess.run([sys.executable, "-m", "webapp", "abjad", "--json", file], check=True, stdout=subprocess.DEVNULL)
    click.echo(f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()

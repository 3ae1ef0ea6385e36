"""Accuracy and speed of the Qur'an finder and of the search for shared passages: `python -m benchmarks.reuse`."""

import random
import re
from dataclasses import replace
from itertools import islice

import numpy as np

from benchmarks.timing import CORPORA, best_times
from nlp import methods
from nlp.folders import read_work
from nlp.reuse.alignment import totals
from nlp.reuse.quran import quoted
from nlp.reuse.quran.build import books, braces, in_braces, is_well_marked
from nlp.reuse.quran.index import load
from nlp.reuse.quran.matching import quotations
from nlp.reuse.shared.search import search
from nlp.tables import as_table
from nlp.works import Work

LEVELS = (0.25, 0.5, 0.9)


def quran_accuracy() -> None:
    """Against the braces of the editors of unseen authors' books. The finder is given the words without punctuation."""
    suggestions, marks, masked = [], [], []
    for tokens in books(CORPORA, "dev"):
        if len(spans := braces(tokens)) < 10:
            continue
        bare = replace(tokens, text=" " * len(tokens.text))
        found = quotations(bare, load())
        firsts, lasts = (np.array([getattr(one, edge) for one in found], np.intp) for edge in ("first", "last"))
        braced = in_braces(tokens, firsts, lasts)
        if not is_well_marked(braced, lasts - firsts):
            continue
        confidence = np.zeros(len(tokens))
        for one in found:
            confidence[one.first : one.last] = one.confidence
        suggestions.append(np.column_stack([[one.confidence for one in found], braced]))
        marks += [(last - first, confidence[first:last].max()) for first, last in spans.tolist() if last - first >= 3]
        mask = quoted(tokens)
        inside = totals(mask, spans[:, 0], spans[:, 1]).sum()
        masked.append((inside, mask.sum(), (spans[:, 1] - spans[:, 0]).sum()))
    (confidence, braced), (length, best) = np.concatenate(suggestions).T, np.array(marks).T
    print(f"Qur'an: {len(masked)} books with {len(marks):,} marked quotations of three words or more")
    for level in LEVELS:
        print(
            f"  confidence >= {level}: precision {braced[confidence >= level].mean():.3f}, "
            f"recall {(best >= level).mean():.3f}, from five words on {(best[length >= 5] >= level).mean():.3f}"
        )
    inside, everywhere, marked = np.sum(masked, axis=0)
    print(f"  quoted(), by words: precision {inside / everywhere:.3f}, recall {inside / marked:.3f}")


def planted_passages() -> None:
    """Passages of one book are copied into another, with a share of their words dropped, changed or added to."""
    rng = random.Random(0)
    texts = [tokens.words() for tokens in islice(books(CORPORA, "dev"), 0, None, 6)]
    for length in (20, 50):
        for share in (0.0, 0.1, 0.2, 0.3):
            hits = []
            for source, host in zip(texts, texts[len(texts) // 2 :], strict=False):
                starts, copy = range(0, min(len(source), len(host)) - 200, 400), []
                for start in starts:
                    copy += host[start : start + 200]
                    for word in source[start : start + length]:
                        edits: list[list[str]] = [[], [rng.choice(host)], [word, rng.choice(host)]]
                        copy += rng.choice(edits) if rng.random() < share else [word]
                works = [Work.from_text(" ".join(source), "source"), Work.from_text(" ".join(copy), "copy")]
                row, found = search(works, None, 12, lambda stage, done: None)
                middles = row.firsts[0] + np.array(starts)[:, None] + length // 2
                hits += ((found.first <= middles) & (middles < found.last)).any(axis=1).tolist()
            print(f"Planted, {length} words, {share:.0%} edited: {np.mean(hits):.3f} of {len(hits)} found")


def speed() -> None:
    text = "\n".join(path.read_text(encoding="utf-8") for path in sorted((CORPORA / "ghazali/authentic").iterdir()))
    book = Work.from_text(text, "Ihya")
    hundred = [Work.from_text(t.text, str(n)) for n, t in enumerate(islice(books(CORPORA, "train"), 0, 700, 7))]
    editions = [read_work(path) for path in sorted((CORPORA / "editions").glob("*Mustasfa*"))]
    refrain = [Work.from_text("قال زيد لعمرو في الدار " * 100_000, name) for name in "ab"]
    compare = methods.get("shared-passages").run
    times = best_times(
        {
            "a bare re.findall over the Ihya'": lambda: re.findall(r"\w+", text),
            "quoted(), the Ihya'": lambda: quoted(book.tokens),
            "quran, the Ihya'": lambda: methods.get("quran").run({"texts": [book]}),
            "the Ihya' and 100 works, all pairs": lambda: compare({"texts": [book, *hundred]}),
            "two editions of the Mustasfa": lambda: compare({"texts": editions}),
            "one phrase, a million words": lambda: compare({"texts": refrain}),
        },
        rounds=3,
    )
    for name, seconds in times.items():
        print(f"{name}: {seconds:.3f} s, {seconds / next(iter(times.values())):.1f} times the first")
    print(as_table(compare({"texts": editions}).sections[0].shapes[0]).rows[0][0])


if __name__ == "__main__":
    quran_accuracy()
    planted_passages()
    speed()

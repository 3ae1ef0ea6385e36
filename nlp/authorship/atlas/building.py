"""Makes an atlas from works of secure authorship."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from nlp.authorship.atlas import files, store, weights
from nlp.authorship.atlas.names import is_arabic, spaced
from nlp.authorship.atlas.store import Atlas, AtlasWork, Description, Entry
from nlp.authorship.atlas.weights import Coded, Weights
from nlp.authorship.frequencies import Counts, commonest, frequency_table, spellings
from nlp.authorship.guards import reference_words
from nlp.authorship.roles import CANDIDATES
from nlp.messages import InputError, _
from nlp.specs import Progress
from nlp.works import Author, Work, by_author

COMMON_WORDS = 1000
_EXTENSION = re.compile(r"\.[a-z]{2,4}$")


def build(works: Sequence[Work], progress: Progress = lambda stage, done: None) -> Atlas:
    """An atlas of the works' authors, with the built-in weights."""
    for problem in replace(CANDIDATES, label=_("The atlas"), max_works=store.MOST_WORKS).problems(works):
        raise InputError(problem)
    fitted, home = weights.built_in(), store.built_in()
    return assemble(works, fitted, home.coded(fitted).take(home.reference), progress)


def assemble(
    works: Sequence[Work], fitted: Weights, reference: Coded | set[str], progress: Progress = lambda stage, done: None
) -> Atlas:
    """`reference` is the built-in atlas's reference works or, to make that atlas itself, their authors."""
    authors = by_author(works)
    ordered = [work for group in authors.values() for work in group]
    owners = np.repeat(np.arange(len(authors)), [len(group) for group in authors.values()])
    texts, codes, prints, counts = [], [], [], []
    for done, work in enumerate(ordered):
        progress(_("Counting words and phrases"), 0.8 * done / len(ordered))
        texts.append(reference_words(work))
        codes.append(fitted.codes(texts[-1]))
        prints.append(np.unique(store.sampled_prints(texts[-1])))
        counts.append(Counts.of(texts[-1].keys))
    coded = Coded(fitted, np.array(codes), np.array([len(tokens) for tokens in texts]))
    own = np.empty(0, np.intp)
    if isinstance(reference, set):
        own = np.flatnonzero([work.author is not None and work.author.name in reference for work in ordered])
        reference = coded.take(own)
    progress(_("Measuring the works"), 0.8)
    common = commonest(counts, COMMON_WORDS)
    roots = np.sqrt(frequency_table(counts, common))
    steps = roots.max(axis=0) / 255
    return Atlas(
        codes=coded.codes,
        counted=coded.words,
        reference=own,
        reference_products=coded.products_with(reference).astype(np.float16),
        sibling_products=store.sibling_products(coded, owners),
        prints=np.concatenate(prints),
        print_counts=np.array([len(sampled) for sampled in prints]),
        common_keys=common,
        common_codes=np.rint(roots / steps).astype(np.uint8),
        common_steps=steps.astype(np.float32),
        description=Description(fitted.digest, [_entry(*group) for group in authors.items()], spellings(common, texts)),
    )


def _entry(author: Author, works: Sequence[Work]) -> Entry:
    plain = (author.name, "") if is_arabic(author.name) else ("", spaced(author.name))
    arabic, latin = _names().get(author.name, plain)
    held = tuple(AtlasWork(spaced(_EXTENSION.sub("", work.title)), work.words) for work in works)
    return Entry(author.name, arabic, latin, author.died, held)


@cache
def _names(path: Path = files.DATA / "names.csv") -> dict[str, tuple[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return {row["id"]: (row["name_arabic"], row["name_latin"]) for row in csv.DictReader(file)}

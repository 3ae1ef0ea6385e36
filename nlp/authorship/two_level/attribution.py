"""Attribution by the two-level method.

The trees' votes are far too sure of themselves on a book that they have not seen, and know no "none of these". So the
method ranks the candidates, and gives neither probabilities nor a verdict.
"""

from collections import Counter
from itertools import compress

import numpy as np

from nlp.authorship.distances import Floats
from nlp.authorship.guards import FEWEST_WORDS, Questioned, guard, part
from nlp.authorship.overlap import Indices
from nlp.authorship.self_test import SelfTest, can_be_tested, self_test
from nlp.authorship.two_level.model import TwoLevel
from nlp.authorship.two_level.passages import read
from nlp.authorship.two_level.profiles import Profiles
from nlp.messages import InputError, Message, _
from nlp.morphology import camel, tagger
from nlp.results import AnyShape, Rank, Ranking, Result, Section, Verdict
from nlp.reuse import quran
from nlp.specs import Request
from nlp.works import Work

PASSAGES_AN_AUTHOR = 120
MOST_PASSAGES = 4000
PASSAGES_A_QUESTION = 60
TEST_ROUNDS = 5
_FEWEST_TO_RANK = 20


class _Run:
    """The guarded and measured texts. The known works come first among them."""

    def __init__(self, request: Request) -> None:
        self.request, known, settings = request, request.inputs["known"], request.parameters
        analyser = camel.Analyser() if settings["analyser"] == "camel" else None
        self.models = quran.model() | (analyser or tagger).model()
        self.guarded = guard(request.inputs["questioned"], known, part(request.progress, 0, 0.1))
        self.authors = [work.author.name for work in known if work.author]
        self.names = sorted(set(self.authors))
        self.codes = np.searchsorted(self.names, self.authors)
        usable = [len(tokens) >= FEWEST_WORDS for tokens in self.guarded.known]
        for name in sorted(set(self.names) - set(compress(self.authors, usable))):
            raise InputError(
                _("The works of %(author)s have too few words once Qur'an quotations are set aside.", author=name)
            )
        works, allowance = Counter(self.authors), min(PASSAGES_AN_AUTHOR, MOST_PASSAGES // len(self.names))
        self.passages = read(
            [*self.guarded.known, *(one.tokens for one in self.guarded.questioned)],
            [-(-allowance // works[name]) * use for name, use in zip(self.authors, usable, strict=True)]
            + [PASSAGES_A_QUESTION] * len(self.guarded.questioned),
            settings["passage_words"],
            (analyser or tagger).tag,
            settings["punctuation"],
            part(request.progress, 0.1, 0.3),
        )

    def rows(self, text: int) -> Indices:
        return np.arange(*np.searchsorted(self.passages.texts, [text, text + 1]))

    def known_rows(self, left_out: list[int]) -> Indices:
        return np.flatnonzero((self.passages.texts < len(self.authors)) & ~np.isin(self.passages.texts, left_out))

    def fit(self, left_out: list[int]) -> TwoLevel | None:
        """None where fewer than two authors remain."""
        known, settings = self.passages.take(self.known_rows(left_out)), self.request.parameters
        authors, families = self.codes[known.texts], self.guarded.families[known.texts]
        if len(np.unique(authors)) < 2:
            return None
        return TwoLevel(known, authors, families, settings["ensemble"], settings["trees"], self.request.seed)

    def judge(self, model: TwoLevel, texts: list[int]) -> list[list[tuple[str, float, float]]]:
        """For each text, the authors with their share of the votes and their cosine, best first."""
        rows = [self.rows(text) for text in texts]
        judged = model.judge(self.passages.take(np.concatenate(rows)))
        cuts, rankings = np.cumsum([len(own) for own in rows])[:-1], []
        for own_votes, own_cosines in zip(*(np.split(values, cuts) for values in judged), strict=True):
            votes, cosines = own_votes.mean(axis=0), own_cosines.mean(axis=0)
            order = np.lexsort((-cosines, -votes))
            rankings.append([(self.names[model.authors[i]], float(votes[i]), float(cosines[i])) for i in order])
        return rankings

    def test(self) -> SelfTest:
        """The model is trained anew for each round, in which every author goes without a share of his works."""
        families, turns, rounds = self.guarded.families.tolist(), Counter[str](), dict[int, int]()
        tested = [work for work in can_be_tested(self.authors, self.guarded.families) if len(self.rows(work))]
        for work in tested:
            if families[work] not in rounds:
                rounds[families[work]] = turns[self.authors[work]] % TEST_ROUNDS
                turns[self.authors[work]] += 1
        pairs = []
        for turn in sorted(set(rounds.values())):
            self.request.progress(_("Testing the method on the secure works"), 0.5 + 0.5 * turn / TEST_ROUNDS)
            held = [work for work, family in enumerate(families) if rounds.get(family) == turn]
            if model := self.fit(held):
                asked = sorted(set(held) & set(tested))
                rankings = zip(asked, self.judge(model, asked), strict=True)
                pairs += [(self.authors[work], ranking[0][0]) for work, ranking in rankings]
        note = _("To save time, the works were left out in up to five rounds, each with works by all the authors.")
        return self_test(pairs, [*self.guarded.notes, *([note] if pairs else [])])


def attribute(request: Request) -> Result:
    run, works = _Run(request), request.inputs["questioned"]
    groups: dict[frozenset[int], list[int]] = {}
    for text, checked in enumerate(run.guarded.questioned, len(run.authors)):
        if len(checked.tokens) >= _FEWEST_TO_RANK:
            groups.setdefault(checked.left_out, []).append(text)
    rankings: dict[int, list[tuple[str, float, float]]] = {}
    for done, (left_out, texts) in enumerate(groups.items()):
        request.progress(_("Training the classifier"), 0.3 + 0.2 * done / len(groups))
        if model := run.fit(sorted(left_out)):
            rankings |= zip(texts, run.judge(model, texts), strict=True)

    known = run.passages.take(run.known_rows([]))
    profiles = Profiles(known, run.codes[known.texts], run.names) if request.explain and rankings else None
    test = run.test() if profiles else None
    sections = []
    for text, (work, checked) in enumerate(zip(works, run.guarded.questioned, strict=True), len(run.authors)):
        ranking = rankings.get(text, [])
        shapes: list[AnyShape] = [_verdict(work, checked, ranking, test), _ranking(ranking, run.names)]
        if profiles and ranking:
            own: Floats = run.passages.features[run.rows(text)].mean(axis=0)
            rivals = [(name, profiles.means[name]) for name, _votes, _cosine in ranking[:2]]
            shapes.append(profiles.chart(_("The text beside the first two candidates"), [(work.title, own), *rivals]))
        sections.append(Section(shapes, work.title, work.id))
    if profiles and test:
        sections += [test.section, profiles.section()]
    return Result(sections, run.models)


def _verdict(
    work: Work, checked: Questioned, ranking: list[tuple[str, float, float]], test: SelfTest | None
) -> Verdict:
    if checked.too_short or not ranking:
        return Verdict(
            sentence=_("%(title)s cannot be judged against these candidates.", title=work.title),
            trust=_("It needs a hundred words of its own, and other works by at least two candidates."),
            notes=checked.notes,
        )
    notes: list[Message] = [*([test.trust] if test else []), *checked.notes]
    first, by_vocabulary = ranking[0][0], max(ranking, key=lambda entry: entry[2])[0]
    if by_vocabulary != first:
        notes.insert(0, _("The two levels disagree: vocabulary alone puts %(author)s first.", author=by_vocabulary))
    return Verdict(
        sentence=_(
            "Of these candidates, the classifier puts %(author)s first for %(title)s.", author=first, title=work.title
        ),
        trust=_(
            "This is a ranking, not a proof. The votes are not probabilities: on a book that it has not seen the "
            "method is often wrong, and someone comes first even if the true author is not among the candidates."
        ),
        notes=notes,
    )


def _ranking(ranking: list[tuple[str, float, float]], names: list[str]) -> Ranking:
    if not ranking:
        entries = [Rank(name, name, 0, detail=_("Not judged")) for name in names]
        return Ranking(title=_("The candidates, in no order"), score_label=_("Share of the votes"), entries=entries)
    return Ranking(
        title=_("The candidates, best first"),
        score_label=_("Share of the votes"),
        entries=[
            Rank(name, name, votes, detail=_("Likeness of vocabulary: %(cosine)s", cosine=round(cosine, 3)))
            for name, votes, cosine in ranking
        ],
    )

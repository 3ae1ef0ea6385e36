"""Fine-tuning on reviews, with a trial against the built-in tagger on reviews that were kept back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import comb

from nlp.abjad.decoding import included_text, words_of
from nlp.abjad.tagger.features import WINDOW, Tag
from nlp.abjad.tagger.model import Tagger, built_in
from nlp.abjad.tagger.numerals import find_numerals
from nlp.abjad.tagger.tuning import Example, fine_tune, known_tags, words_in
from nlp.abjad.words import CUT
from nlp.messages import InputError, _
from nlp.results import Column, Result, Section, Table, Verdict
from nlp.specs import Progress, Reviewed, Trained
from nlp.text import Span

KEPT_BACK = 4
"""One stretch of findings in so many."""
STRETCHES = 20
MARGIN = 3 * WINDOW
"""Characters on either side of a kept-back stretch that are hidden with it, where no other finding stands."""
BY_CHANCE = 0.05


@dataclass(frozen=True)
class Outcome:
    """Whether each tagger agrees with the review of one finding."""

    is_accepted: bool
    built_in: bool
    tuned: bool


def train(reviewed: Sequence[Reviewed], progress: Progress) -> Trained:
    """The tagger that is returned is trained afresh on all of the reviews, the kept-back ones too."""
    examples = [
        Example(included_text(each.work.load()), each.accepted, each.rejected, each.parameters["order"])
        for each in reviewed
    ]
    taught, kept_back = split(examples)
    on_trial = Tagger.from_bytes(
        fine_tune(taught, lambda stage, done: progress(_("Training on three quarters of the reviews"), 0.45 * done))
    )
    outcomes = []
    for number, (example, spans) in enumerate(zip(examples, kept_back, strict=True)):
        progress(_("Testing on the reviews that were kept back"), 0.45 + 0.1 * number / len(examples))
        outcomes += _outcomes(example, spans, on_trial) if spans else []
    if not outcomes:
        raise InputError(_("Too few of the reviewed findings hold letters that can be numerals. Review more."))
    model = fine_tune(examples, lambda stage, done: progress(_("Training on all of the reviews"), 0.55 + 0.45 * done))
    return Trained(model, report(outcomes))


def split(examples: Sequence[Example]) -> tuple[list[Example], list[list[Span]]]:
    """The examples to train on, and each one's kept-back ranges.

    Neighbours share their context, so findings are kept back in stretches, whose words training never sees.
    """
    grouped = [_overlapping(sorted({*example.accepted, *example.rejected})) for example in examples]
    size, counted = max(sum(map(len, grouped)) // STRETCHES, 1), 0
    taught, kept_back = [], []
    for example, groups in zip(examples, grouped, strict=True):
        is_kept = [(counted + at) // size % KEPT_BACK == KEPT_BACK - 1 for at in range(len(groups))]
        counted += len(groups)
        ends = [0, *(max(end for _start, end in group) for group in groups)]
        starts = [*(group[0][0] for group in groups), len(example.text)]
        text = list(example.text) if any(is_kept) else []
        for at in (at for at, kept in enumerate(is_kept) if kept):
            first = max(
                starts[at] - MARGIN, (ends[at] + starts[at]) // 2 if at and not is_kept[at - 1] else 0, ends[at]
            )
            is_last = at + 1 == len(groups) or is_kept[at + 1]
            last = min(ends[at + 1] + MARGIN, starts[at + 1] if is_last else (ends[at + 1] + starts[at + 1]) // 2)
            text[first:last] = CUT * (last - first)
        spans = {span for group, kept in zip(groups, is_kept, strict=True) if kept for span in group}
        accepted, rejected = ([s for s in given if s not in spans] for given in (example.accepted, example.rejected))
        taught.append(replace(example, text="".join(text) or example.text, accepted=accepted, rejected=rejected))
        kept_back.append(sorted(spans))
    return taught, kept_back


def _overlapping(spans: list[Span]) -> list[list[Span]]:
    groups: list[list[Span]] = []
    reach = 0
    for start, end in spans:
        if start >= reach:
            groups.append([])
        groups[-1].append((start, end))
        reach = max(reach, end)
    return groups


def _outcomes(example: Example, spans: list[Span], tuned: Tagger) -> list[Outcome]:
    words, accepted = words_of(example.text), set(example.accepted)
    known = known_tags(words, example)
    found = [find_numerals(words, tagger, example.order) for tagger in (built_in(), tuned)]
    outcomes = []
    for span in spans:
        if judged := [index for index in words_in(words, span) if index in known]:
            agree = (all((index in each) == (known[index] == Tag.NUMERAL) for index in judged) for each in found)
            outcomes.append(Outcome(span in accepted, *agree))
    return outcomes


def report(outcomes: Sequence[Outcome]) -> Result:
    gained = sum(each.tuned and not each.built_in for each in outcomes)
    lost = sum(each.built_in and not each.tuned for each in outcomes)
    # The two-sided sign test, over the findings on which the taggers differ.
    is_clear = sum(comb(gained + lost, n) for n in range(min(gained, lost) + 1)) / 2 ** (gained + lost) < BY_CHANCE / 2
    if gained == lost:
        trust = _("Fine-tuning brought no gain on these findings.")
    elif not is_clear:
        trust = _("So small a difference could be chance. More reviews would tell.")
    elif gained > lost:
        trust = _("The gain is more than chance would give. Expect it in texts like the reviewed ones.")
    else:
        trust = _("The built-in tagger does better. Keep it, and check that the reviews agree with one another.")
    verdict = Verdict(
        sentence=_(
            "Of %(count)s reviews kept back from training, the fine-tuned tagger agrees with %(tuned)s "
            "and the built-in one with %(built_in)s.",
            count=len(outcomes),
            tuned=sum(each.tuned for each in outcomes),
            built_in=sum(each.built_in for each in outcomes),
        ),
        trust=trust,
        answer=("tuned" if gained > lost else "built-in") if is_clear else None,
        tone="firm" if is_clear else "open" if gained == lost else "tentative",
        notes=[
            _("Only reviewed places are counted. Numerals that both taggers miss, and new false ones, are not."),
            _("After this test, the tagger was trained again on all of the reviews."),
        ],
    )
    kinds = ((_("Accepted, and found"), True), (_("Rejected, and left alone"), False))
    groups = [(label, [each for each in outcomes if each.is_accepted == wanted]) for label, wanted in kinds]
    table = Table(
        title=_("The reviews that were kept back"),
        columns=[*map(Column, (_("Finding"), _("Kept back"), _("Built-in tagger"), _("Fine-tuned tagger")))],
        rows=[
            [label, len(group), sum(each.built_in for each in group), sum(each.tuned for each in group)]
            for label, group in groups
        ],
    )
    return Result([Section([verdict, table])])

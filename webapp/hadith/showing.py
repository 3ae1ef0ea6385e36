"""A report as the pages show it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from nlp.hadith.diff import diff
from nlp.hadith.isnad import narrators
from nlp.text import Span, normalise, tokenise
from webapp.annotations.models import State
from webapp.hadith import topics
from webapp.hadith.marks import SURE, Marks, is_by_parallel, marks_of
from webapp.hadith.models import Guess, Report
from webapp.hadith.topics import Name


@dataclass
class TopicChoice:
    name: Name
    state: str = ""
    """Of its annotation; empty for one of the model's lesser guesses, which have none."""
    probability: float | None = None
    words: list[str] = field(default_factory=list)
    proposer: str = ""
    is_by_parallel: bool = False

    @property
    def is_chosen(self) -> bool:
        """An unlikely suggestion is not, so that confirming in haste does not file the report under it."""
        is_likely = bool(self.proposer) or self.probability is None or self.probability >= topics.LIKELY
        return self.state == State.ACCEPTED or (self.state == State.PROPOSED and is_likely)


@dataclass
class ShownReport:
    marks: Marks
    hits: Sequence[Span] = ()

    @property
    def report(self) -> Report:
        return self.marks.report

    @property
    def html(self) -> SafeString:
        """The isnad set off from the matn, with the words that were searched for."""
        text, boundary = self.report.text, self.marks.matn_start
        isnad, matn = (_marked(text, *part, self.hits) for part in ((0, boundary), (boundary, len(text))))
        return format_html('<span class="isnad">{}</span><span class="matn">{}</span>', isnad, matn)

    @property
    def words(self) -> SafeString:
        """The same with each word apart, to be clicked, and with the words that speak for its topics."""
        text, boundary = self.report.text, self.marks.matn_start
        tokens = tokenise(text).with_waw_attached()
        telling = {normalise(word) for choice in self.topics if choice.is_chosen for word in choice.words}
        parts: tuple[list[str], list[str]] = ([], [])
        at = 0
        for start, end, word in zip(tokens.starts.tolist(), tokens.ends.tolist(), tokens.words(), strict=True):
            # The words of one ligature share its range.
            if start < at:
                continue
            cut = min(max(boundary, at), start)
            parts[0].append(escape(text[at:cut]))
            parts[end > boundary].append(escape(text[cut:start]))
            tag = "mark" if end > boundary and word in telling else "span"
            parts[end > boundary].append(f'<{tag} data-at="{start}">{escape(text[start:end])}</{tag}>')
            at = end
        parts[bool(parts[1])].append(escape(text[at:]))
        isnad, matn = (mark_safe("".join(part)) for part in parts)
        return format_html('<span class="isnad">{}</span><span class="matn">{}</span>', isnad, matn)

    @property
    def is_boundary_uncertain(self) -> bool:
        return self.report.confidence is not None and self.report.confidence < SURE

    @cached_property
    def chains(self) -> list[narrators.Chain]:
        return narrators.chains(self.report.text, self.marks.matn_start)

    @property
    def standing(self) -> list[TopicChoice]:
        """What annotations say, without a query for the model's other guesses."""
        found = {
            each.label_id: TopicChoice(topics.of_label(each.label), each.state, each.confidence)
            for each in sorted(self.marks.topics, key=lambda each: each.state == State.ACCEPTED)
            if each.state != State.REJECTED
        }
        return sorted(found.values(), key=lambda choice: (choice.state != State.ACCEPTED, -(choice.probability or 0)))

    @cached_property
    def topics(self) -> list[TopicChoice]:
        """The model's guesses in their order, and then what people have added."""
        guesses: Iterable[Guess] = () if self.report.key else self.report.guesses.all()
        choices = {
            guess.topic.lower(): TopicChoice(topics.named(guess.topic), "", guess.probability, guess.words.split())
            for guess in guesses
        }
        for each in sorted(
            self.marks.topics, key=lambda each: (each.state == State.ACCEPTED, each.state != State.REJECTED)
        ):
            name = topics.of_label(each.label)
            choice = choices.setdefault(name.key.lower(), TopicChoice(name))
            choice.name, choice.state, choice.proposer = name, each.state, each.maker
            choice.is_by_parallel = is_by_parallel(each)
        return list(choices.values())


def shown(report: Report) -> ShownReport:
    return ShownReport(marks_of([report])[0])


def shown_hits(found: Sequence[tuple[Report, list[Span]]]) -> list[ShownReport]:
    marks = marks_of(report for report, _spans in found)
    return [ShownReport(each, spans) for each, (_report, spans) in zip(marks, found, strict=True)]


def _marked(text: str, start: int, end: int, spans: Sequence[Span]) -> SafeString:
    parts = []
    for low, high in spans:
        low, high = max(low, start), min(high, end)
        if low < high:
            parts.append((text[start:low], text[low:high]))
            start = high
    return format_html("{}{}", format_html_join("", "{}<mark>{}</mark>", parts), text[start:end])


@dataclass
class Difference:
    own: SafeString
    other: SafeString
    is_same: bool
    is_whole: bool


def difference(own: Marks, other: Marks) -> Difference:
    """The two matns, each with the words that the other lacks marked. Without a wording, the whole texts."""
    starts = (0, 0) if own.refers else (own.matn_start, other.matn_start)
    stretches = diff(own.report.text, other.report.text, *starts)
    changed = [each for each in stretches if each.kind != "equal"]
    first = _marked(own.report.text, starts[0], len(own.report.text), [each.first for each in changed])
    second = _marked(other.report.text, starts[1], len(other.report.text), [each.second for each in changed])
    return Difference(first, second, not changed, own.refers)

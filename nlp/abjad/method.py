"""The `abjad` method: decoded texts as a result."""

from collections.abc import Iterator

from nlp.abjad import chronograms, specs
from nlp.abjad.decoding import Decoding, decode, included_text
from nlp.abjad.letters import Order
from nlp.abjad.quantities import in_sequence, listed
from nlp.abjad.tagger.model import Tagger, built_in
from nlp.messages import Message, _, ngettext
from nlp.results import AnyShape, Column, Finding, Math, Place, Result, Section, Spans, Table, Track, Verdict
from nlp.specs import Request
from nlp.works import Work

UNSURE_BELOW = 0.8


def find(request: Request) -> Result:
    own = request.models.get(specs.MODEL)
    tagger, works, order = (
        Tagger.from_bytes(own) if own else built_in(),
        request.inputs["texts"],
        request.parameters["order"],
    )
    sections = []
    for number, work in enumerate(works):

        def progress(done: float, number: int = number) -> None:
            request.progress(_("Looking for numerals"), (number + done) / len(works))

        progress(0)
        # Not `work.tokens`, which joins a lone waw to the next word: here it may be the numeral 6.
        kept = work.load()
        sections.append(section(work, kept.text, decode(included_text(kept), order, tagger, progress), order))
    return Result(sections, {specs.MODEL: tagger.digest})


def section(work: Work, text: str, found: Decoding, order: Order) -> Section:
    def place(start: int, end: int) -> Place:
        return Place(work.id, start, end, text[start:end])

    def findings() -> Iterator[Finding]:
        for quantity in found.quantities:
            remarks = [_("The number of a chapter or an item.")] * quantity.is_item + quantity.remarks()
            where = place(quantity.start, quantity.end)
            yield Finding(where, specs.NUMERAL, quantity.confidence, in_sequence(remarks), quantity.notation)
        for c in found.chronograms:
            yield Finding(
                place(c.start, c.end), specs.CHRONOGRAM, c.confidence, in_sequence(c.remarks()), str(c.sum.total)
            )
        for e in found.equations:
            yield Finding(
                place(e.start, e.end), specs.EQUATION, e.confidence, in_sequence(e.remarks()), e.formula.display
            )

    marked = sorted(findings(), key=lambda finding: (finding.place.start, -finding.place.end))
    shapes: list[AnyShape] = [_verdict(work, found, marked, order)]
    if marked:
        shapes.append(Spans(title=_("Findings"), tracks=[Track(work.id, work.title, len(text))], findings=marked))
    if found.chronograms:
        labels = [_("Passage"), _("Word by word"), _("Year AH"), _("Year CE"), _("Year stated nearby")]
        shapes.append(
            Table(
                title=_("Chronograms"),
                caption=chronograms.RULES,
                columns=[*map(Column, labels), Column(_("Confidence"), "percent", 0)],
                rows=[
                    [
                        place(c.start, c.end),
                        c.sum.working,
                        str(c.sum.total),
                        c.sum.years_ce,
                        str(c.stated or ""),
                        c.confidence,
                    ]
                    for c in found.chronograms
                ],
            )
        )
    if found.equations:
        shapes.append(
            Table(
                title=_("Equations"),
                caption=_("x is the thing or root (شيء, جذر), x² the square (مال) and x³ the cube (كعب)."),
                columns=[
                    Column(_("Passage")),
                    Column(_("Equation")),
                    Column(_("Positive roots")),
                    Column(_("Remarks")),
                ],
                rows=[
                    [
                        place(e.start, e.end),
                        Math(e.formula.display),
                        "; ".join(map(str, e.formula.roots)),
                        in_sequence([*e.cautions]),
                    ]
                    for e in found.equations
                ],
            )
        )
    return Section(shapes, work.title, work.id)


def _verdict(work: Work, found: Decoding, marked: list[Finding], order: Order) -> Verdict:
    counts = [
        ngettext("one number in letters", "%(count)s numbers in letters", len(found.quantities)),
        ngettext("one chronogram", "%(count)s chronograms", len(found.chronograms)),
        ngettext("one equation", "%(count)s equations", len(found.equations)),
    ]
    counts = [count for count in counts if count.values["count"]]
    if not counts:
        return Verdict(
            sentence=_("No Abjad numeral, chronogram or equation was found in %(title)s.", title=work.title),
            trust=_("A numeral that spells a common word, with no unit or other numeral beside it, can be missed."),
        )
    notes: list[Message] = []
    if found.quantities:
        notes.append(_("Values follow the %(order)s order of the letters.", order=specs.ORDER.choices[order]))
    unsure = sum((finding.confidence or 0) < UNSURE_BELOW for finding in marked)
    if unsure:
        notes.append(ngettext("One finding is uncertain.", "%(count)s findings are uncertain.", unsure))
    return Verdict(
        sentence=_("Found in %(title)s: %(counts)s.", title=work.title, counts=listed(counts)),
        trust=_(
            "These are suggestions to review: the same letters also spell words and name points. "
            "Each value is that of the letters as printed; other readings are offered, never applied."
        ),
        tone="tentative",
        notes=notes,
    )

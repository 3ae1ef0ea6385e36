"""The method that suggests Qur'an quotations for review."""

from collections import Counter

from nlp.messages import _, ngettext
from nlp.results import AnyShape, Column, Finding, Place, Result, Section, Spans, Table, Track, Verdict
from nlp.reuse.forms import opening
from nlp.reuse.quran.index import Index, load, model
from nlp.reuse.quran.matching import Quotation, quotations
from nlp.reuse.quran.suras import NAMES, citation
from nlp.specs import Request
from nlp.works import Work

MOST_FINDINGS = 50_000
WORDS_SHOWN = 15
SURAS_SHOWN = 20


def find(request: Request) -> Result:
    works, index = request.inputs["texts"], load()
    found: list[tuple[Work, Quotation]] = []
    for number, work in enumerate(works):

        def progress(done: float, number: int = number) -> None:
            request.progress(_("Looking for quotations"), 0.9 * (number + done) / len(works))

        every = quotations(work.tokens, index, progress)
        found += [(work, one) for one in every if one.confidence >= request.parameters["least_confidence"]]

    verdict = _verdict(sum(len(work.tokens) for work in works), found)
    if len(found) > MOST_FINDINGS:
        surest = sorted(range(len(found)), key=lambda number: -found[number][1].confidence)[:MOST_FINDINGS]
        found = [found[number] for number in sorted(surest)]
        verdict.notes.append(
            _("Only the surest %(most)s are suggested. To see them all, choose fewer texts.", most=MOST_FINDINGS)
        )
    findings = []
    for number, (work, quotation) in enumerate(found):
        if number % 1000 == 0:
            request.progress(_("Naming the verses"), 0.9 + 0.1 * number / len(found))
        findings.append(_finding(work, quotation, index))
    shapes: list[AnyShape] = [
        verdict,
        Spans(
            title=_("Where the quotations lie"),
            caption=_("Verses are numbered as in the Cairo edition. The Qur'an's text is Tanzil's (tanzil.net)."),
            tracks=[Track(work.id, work.title, len(work.tokens.text)) for work in works],
            findings=findings,
        ),
    ]
    if suras := Counter(index.verse(one.sources[0][0])[0] for _work, one in found if len(one.sources) == 1):
        shapes.append(
            Table(
                title=_("The suras quoted most"),
                caption=_("Wording that stands in more than one verse is not counted here."),
                columns=[Column(_("Sura")), Column(_("Name")), Column(_("Quotations"), digits=0)],
                rows=[[str(sura), NAMES[sura - 1], count] for sura, count in suras.most_common(SURAS_SHOWN)],
            )
        )
    return Result([Section(shapes)], model())


def _verdict(words: int, found: list[tuple[Work, Quotation]]) -> Verdict:
    sentence = ngettext(
        "One passage, %(share)s%% of the words, seems to quote the Qur'an.",
        "%(count)s passages, %(share)s%% of the words, seem to quote the Qur'an.",
        len(found),
        share=round(100 * sum(one.last - one.first for _work, one in found) / words, 1),
    )
    return Verdict(
        sentence=sentence if found else _("No quotation of the Qur'an was found."),
        trust=_(
            "These are suggestions to review. Long quotations are almost always right, while a short one may be a "
            "common phrase. Quotations of one or two words, and paraphrases, are not found."
        ),
        tone="tentative" if found else "open",
        notes=[],
    )


def _finding(work: Work, quotation: Quotation, index: Index) -> Finding:
    first, last, cited = quotation.first, quotation.last, citation(index, quotation.sources)
    return Finding(
        Place(work.id, *work.tokens.span(first, last), opening(work.tokens, first, last, WORDS_SHOWN)),
        _("Qur'an quotation"),
        round(min(quotation.confidence, 0.99), 2),
        _("%(cited)s; the wording differs a little", cited=cited) if quotation.varies else cited,
    )

"""What is published, gathered into one form: a run's result, or a text's accepted annotations."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

import nlp
from nlp.messages import InputError, Message, _, ngettext
from nlp.results import AnyShape, Column, Finding, Label, Line, Place, Section, Series, Spans, Table, Track, Verdict
from webapp.analyses import records
from webapp.analyses.inputs import record_input
from webapp.analyses.models import Run, RunInput
from webapp.annotations.models import SHARED, Annotation, State
from webapp.texts.models import Manuscript, Version

MOST_ANNOTATIONS = 50_000
_OPENITI_ADDRESS = re.compile(r"\d{4}\w+\.\w+\.\w+-[a-z]{3}\d", re.ASCII)
SOURCE_GONE = _("What was to be published has been deleted.")


@dataclass
class Source:
    sections: list[Section]
    methods: list[Message]
    """The sentences of a paragraph that can go into an article."""
    facts: list[tuple[Label, Label]]
    texts: list[tuple[Label, RunInput]]
    """Each with the part that it played."""
    ran_at: datetime | None = None


def from_run(run: Run, chosen: Sequence[int] | None) -> Source:
    """`chosen` are the numbers of the sections to take; None takes them all."""
    if run.result is None:
        raise InputError(_("Only a finished run can be published."))
    every = run.result.sections
    sections = [section for number, section in enumerate(every) if chosen is None or number in chosen]
    if not sections:
        raise InputError(_("Tick at least one text first."))
    # A section about the whole run rests on every text, so with one of those the record must name them all.
    is_partial = all(section.work for section in sections)
    left_out = {section.work for section in every} - {section.work for section in sections} if is_partial else set()
    texts = [(role, each) for role, each in records.inputs(run) if str(each.version_id) not in left_out]
    settings = records.settings(run)
    software = run.software.get("Tahqiq", "")
    methods = [
        _(
            "The analysis was made with Tahqiq %(version)s, by its method “%(method)s”.",
            version=software,
            method=run.method_title,
        )
    ]
    if run.method:
        methods.append(run.method.summary)
        methods += [_("Reference: %(citation)s", citation=run.method.citation)] if run.method.citation else []
    for role in dict.fromkeys(each.role for _label, each in texts):
        own = [(label, each) for label, each in texts if each.role == role]
        words = sum(each.words for _label, each in own)
        methods.append(
            ngettext(
                "%(role)s: one text of %(words)s words.",
                "%(role)s: %(count)s texts of %(words)s words in all.",
                len(own),
                role=own[0][0],
                words=words,
            )
        )
    methods += [_("%(setting)s: %(value)s.", setting=label, value=value) for label, value in settings]
    if "atlas" in run.software:
        methods.append(
            _(
                "Tahqiq's built-in atlas is counted from the OpenITI corpus "
                "(Romanov, Savant, Miller and others; CC BY-NC-SA)."
            )
        )
    facts: list[tuple[Label, Label]] = [
        (_("Method"), f"{run.method_id} {run.method_version}"),
        *settings,
        *run.software.items(),
    ]
    return Source(sections, methods, facts, texts, run.job.finished_at)


def editions(version_ids: Sequence[int]) -> dict[int | None, str]:
    """What a referee needs to look a page up. A file's name is given only where it is an address in OpenITI."""
    columns = ("pk", "manuscript__edition", "manuscript__shelfmark", "manuscript__original__name")
    found: dict[int | None, str] = {}
    for pk, edition, shelfmark, name in Version.objects.filter(pk__in=version_ids).values_list(*columns):
        address = _OPENITI_ADDRESS.match(name or "")
        found[pk] = "; ".join(filter(None, (edition, shelfmark, address and f"OpenITI {address[0]}")))
    return found


def accepted_in(manuscript: Manuscript) -> QuerySet[Annotation]:
    accepted = Annotation.objects.live().filter(
        SHARED, version=manuscript.version, state=State.ACCEPTED, is_orphan=False
    )
    return accepted.select_related("label").order_by("start", "end", "pk")


def from_annotations(manuscript: Manuscript, with_notes: bool) -> Source:
    version, annotations = manuscript.version, list(accepted_in(manuscript)[: MOST_ANNOTATIONS + 1])
    if not 0 < len(annotations) <= MOST_ANNOTATIONS:
        raise InputError(_("A text can be published with 1 to %(limit)s accepted annotations.", limit=MOST_ANNOTATIONS))
    work, by_label = str(version.pk), Counter(each.label.name for each in annotations).most_common()
    suggested = sum(bool(each.method) for each in annotations)
    origins = _(
        "People made %(human)s of them, and %(machine)s were suggested by a program. A reviewer accepted each.",
        human=len(annotations) - suggested,
        machine=suggested,
    )
    sentence = ngettext(
        "%(title)s has one accepted annotation.",
        "%(title)s has %(count)s accepted annotations.",
        len(annotations),
        title=manuscript.title,
    )
    shapes: list[AnyShape] = [
        Verdict(sentence=sentence, trust=origins, tone="firm"),
        Series(
            title=_("Annotations by label"),
            x=[name for name, _count in by_label],
            lines=[Line(_("Annotations"), [count for _name, count in by_label])],
            x_label=_("Label"),
            y_label=_("Annotations"),
            mark="bar",
        ),
        Spans(
            title=_("Where they lie"),
            tracks=[Track(work, manuscript.title, version.length)],
            findings=[Finding(Place(work, each.start, each.end), each.label.name) for each in annotations],
        ),
        Table(
            title=_("The annotations"),
            columns=[
                Column(label)
                for label in (_("Passage"), _("Label"), _("Reading"), _("Remarks"), _("Note"), _("Origin"))
            ],
            rows=[
                [
                    *(Place(work, each.start, each.end, each.quote), each.label.name),
                    *(each.value, each.remark if each.label.source == each.suggested_label else None),
                    *(each.note if with_notes else "", _("A program") if each.method else _("A person")),
                ]
                for each in annotations
            ],
        ),
    ]
    methods = [
        _("The text was annotated and reviewed in Tahqiq %(version)s.", version=nlp.__version__),
        sentence,
        origins,
    ]
    facts: list[tuple[Label, Label]] = [("Tahqiq", nlp.__version__), (_("Version of the text"), str(version.number))]
    return Source([Section(shapes)], methods, facts, [(_("Annotated text"), record_input(manuscript))])

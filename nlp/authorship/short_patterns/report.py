"""From the rounds' outcomes to the result."""

from collections.abc import Sequence

import numpy as np

from nlp.authorship.guards import listing
from nlp.authorship.short_patterns import figures, verdicts
from nlp.authorship.short_patterns.clusters import Clusters, Shares, cluster
from nlp.authorship.short_patterns.material import Description, Material
from nlp.authorship.short_patterns.one_round import Outcome
from nlp.authorship.short_patterns.sampling import splits_by_work
from nlp.authorship.short_patterns.specs import ALTERNATIVE, ALTERNATIVE_ANCHOR, CONTROLS, KNOWN, KNOWN_ANCHOR, TESTED
from nlp.messages import Message, _
from nlp.results import AnyShape, Result, Section, Verdict
from nlp.rounds import Plan
from nlp.specs import Request

INSEPARABLE = _("The two sides cannot be told apart reliably, so no text can be placed.")
TOO_SHORT = _("Too few of the text's own words remain to judge its style.")


def report(request: Request, material: Material, plan: Plan, outcomes: Sequence[Outcome]) -> Result:
    about = material.about
    counted = [outcome for outcome in outcomes if outcome.tags]
    shares = np.array([outcome.shares for outcome in counted]).T
    clusters = _clusters(about, shares) if _separable(outcomes, about.settings["accuracy"]) else None
    failure = clusters.failure if clusters else INSEPARABLE
    rows = {text.id: row for row, text in enumerate(about.scored)}
    sides = {work: clusters.side(shares[row]) for work, row in rows.items()} if clusters else {}
    opinions, models = verdicts.second_opinions(request)
    near = [text for text in about.scored if text.role == CONTROLS.name and sides.get(text.id) == "known"]
    passed = [text for text in near if opinions[text.id].answer == "same"]
    warnings = [failure] if failure else _control_notes([text.title for text in passed or near], bool(passed))
    works = {work.id: work for each in request.inputs.values() for work in each}

    overview: list[AnyShape] = [_overview(about, outcomes, clusters, warnings)]
    if clusters and request.explain:
        overview += [
            plan.matrix({number: [*each.shares] for number, each in enumerate(outcomes) if each.tags}),
            figures.means(plan.columns, shares, clusters.line),
            figures.phrase_table(material, works, [[*each.phrases[-2], *each.phrases[-1]] for each in counted]),
        ]
    sections = []
    for text in about.tested:
        row, side = rows.get(text.id), sides.get(text.id)
        share = float(shares[row].mean()) if clusters and row is not None else None
        answer = verdicts.answer(side, opinions[text.id], bool(passed))
        notes = warnings if row is not None or TOO_SHORT in text.notes else [TOO_SHORT]
        shapes: list[AnyShape] = [verdicts.verdict(text, share, side, opinions[text.id], answer, notes)]
        if clusters and row is not None and request.explain:
            signal = np.mean([each.tags[row] for each in counted], axis=0)
            shapes += figures.signal_figures(material, text, signal, clusters.line)
            shapes.append(figures.phrase_table(material, works, [each.phrases[row] for each in counted]))
        role = next((role for role in TESTED[1:] if role.name == text.role), None)
        title = _("%(role)s: %(title)s", role=role.label, title=text.title) if role else text.title
        sections.append(Section(shapes, title, text.id))
    return Result([*sections, Section(overview, _("The whole study"))], about.models | models)


def _accuracy(outcomes: Sequence[Outcome]) -> float:
    """Over all tries, since those that were kept are the lucky ones."""
    return float(np.mean([accuracy for outcome in outcomes for accuracy in outcome.accuracies]))


def _separable(outcomes: Sequence[Outcome], threshold: float) -> bool:
    return _accuracy(outcomes) >= threshold and 2 * sum(bool(each.tags) for each in outcomes) >= len(outcomes)


def _clusters(about: Description, shares: Shares) -> Clusters:
    """Controls take no part, so that they cannot move the line. The last two rows are the held-out works'."""
    rows = {text.role: row for row, text in enumerate(about.scored)}
    anchors = [rows.get(KNOWN_ANCHOR.name, len(shares) - 2), rows.get(ALTERNATIVE_ANCHOR.name, len(shares) - 1)]
    questioned = [row for row, text in enumerate(about.scored) if text.role == TESTED[0].name]
    return cluster(shares[anchors + questioned], 0, 1, about.settings["silhouette"])


def _control_notes(titles: list[str], passed: bool) -> list[Message]:
    if passed:
        return [
            _("No text is called his, because control texts would pass as his too: %(works)s.", works=listing(titles))
        ]
    return (
        [_("Control texts are also closer to the author's works: %(works)s.", works=listing(titles))] if titles else []
    )


def _overview(
    about: Description, outcomes: Sequence[Outcome], clusters: Clusters | None, warnings: list[Message]
) -> Verdict:
    placed = clusters is not None and not clusters.failure
    unsplit = [
        _(
            "%(role)s: too few separate works to hold some out, so stretches of them were held out. That flatters "
            "the accuracy.",
            role=role.label,
        )
        for role, side in zip((KNOWN, ALTERNATIVE), about.sides, strict=True)
        if not splits_by_work(side)
    ]
    silhouette = clusters.silhouette if clusters else None
    return Verdict(
        sentence=_("The texts fall into two clusters, with a silhouette of %(value)s.", value=round(silhouette or 0, 2))
        if placed
        else warnings[0],
        trust=_(
            "Over all tries, the networks tagged %(percent)s%% of unseen chunks rightly. Rounds that reached the "
            "threshold: %(counted)s of %(rounds)s. Any text, by anyone, is closer to one of two sets, often for "
            "its subject alone.",
            percent=round(100 * _accuracy(outcomes)),
            counted=sum(bool(outcome.tags) for outcome in outcomes),
            rounds=len(outcomes),
        ),
        tone="tentative" if placed else "open",
        notes=[*warnings[not placed :], *unsplit, *about.notes],
        measures={"accuracy": _accuracy(outcomes), "silhouette": silhouette},
    )

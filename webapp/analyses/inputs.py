"""From a project's manuscripts to a run's recorded inputs, and from those to the works that a method takes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from nlp.messages import InputError, _
from nlp.specs import Inputs, Method
from nlp.text import Tokens
from nlp.works import Author, Work
from webapp.analyses.models import RunInput
from webapp.projects.models import Project
from webapp.texts.models import Manuscript, Version
from webapp.texts.store import load_tokens

GONE = _("One of the texts has been deleted. Choose the texts again.")


def record_inputs(project: Project, method: Method, chosen: Mapping[str, Sequence[int]]) -> list[RunInput]:
    """A questioned text is never its own evidence: ticked in another role too, it is left out of that one."""
    for name in chosen.keys() - {role.name for role in method.roles}:
        raise InputError(_("The method %(method)s takes no input “%(role)s”.", method=method.id, role=name))
    wanted = {pk for ids in chosen.values() for pk in ids}
    manuscripts = project.manuscripts.listed().filter(pk__in=wanted).prefetch_related("current__exclusions")
    if len(manuscripts) < len(wanted):
        raise InputError(GONE)
    questioned = {pk for role in method.roles if role.authorship == "questioned" for pk in chosen.get(role.name, ())}
    inputs = []
    for role in method.roles:
        ids = set(chosen.get(role.name, ())) - (set() if role.authorship == "questioned" else questioned)
        if role.min_works and chosen.get(role.name) and not ids:
            raise InputError(
                _(
                    "A questioned text cannot be its own evidence. Tick other texts under “%(role)s”, or ask "
                    "“Who wrote this?”, which can look in the atlas.",
                    role=role.label,
                )
            )
        inputs += [record_input(manuscript, role.name) for manuscript in manuscripts if manuscript.pk in ids]
    return inputs


def record_input(manuscript: Manuscript, role: str = "") -> RunInput:
    version, exclusions = manuscript.version, manuscript.version.exclusions.all()
    author = manuscript.secure_author
    return RunInput(
        role=role,
        version=version,
        sha256=version.sha256,
        title=manuscript.title,
        author=author.name if author else "",
        died=author.died if author else None,
        atlas_id=author.atlas_id if author else "",
        words=max(version.words - sum(exclusion.words for exclusion in exclusions), 0),
        excluded=[[exclusion.start, exclusion.end] for exclusion in exclusions],
    )


def as_works(inputs: Iterable[RunInput]) -> Inputs:
    works: dict[str, list[Work]] = {}
    for each in inputs:
        works.setdefault(each.role, []).append(as_work(each))
    return works


def as_work(recorded: RunInput) -> Work:
    if recorded.version_id is None:
        raise InputError(GONE)
    author = Author(recorded.author, recorded.died, recorded.atlas_id) if recorded.author else None
    load = partial(_load, recorded.version_id, recorded.excluded)
    return Work(str(recorded.version_id), recorded.title, author, recorded.words, load)


def _load(version_id: int, excluded: list[list[int]]) -> Tokens:
    try:
        return load_tokens(version_id).without((start, end) for start, end in excluded)
    except Version.DoesNotExist:
        raise InputError(GONE) from None

"""The inputs that authorship methods share."""

from nlp.messages import _
from nlp.specs import Role

QUESTIONED = Role(
    "questioned",
    _("Questioned texts"),
    _("The texts whose author you want to know. Each gets its own answer."),
    authorship="questioned",
    min_words=200,
)
CANDIDATES = Role(
    "known",
    _("Candidates"),
    _("Works of secure authorship. Several works by each author give a better answer than one."),
    authorship="secure",
    min_words=200,
    min_authors=2,
)
CANDIDATES_OR_ATLAS = Role(
    "known",
    CANDIDATES.label,
    _(
        "Works of secure authorship; several by each author give a better answer than one. "
        "Choose none to look among the authors of the atlas."
    ),
    authorship="secure",
    min_works=0,
    min_words=CANDIDATES.min_words,
)
SECURE_WORKS = Role(
    "known",
    _("The author's secure works"),
    _("Works that this author certainly wrote. Several different books give a better answer than one."),
    authorship="secure",
    max_works=1000,
    min_words=CANDIDATES.min_words,
    one_author=True,
)

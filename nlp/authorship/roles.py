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

"""A text as methods see it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from nlp.text import Tokens, tokenise


@dataclass(frozen=True)
class Author:
    name: str
    """Identifies the author within one run: a folder's name, or the name in a project."""
    died: int | None = None
    """Year AH."""
    atlas_id: str = ""
    """The same person's entry in the atlas, where the user has named one."""


@dataclass(frozen=True, eq=False)
class Work:
    """Tokens are loaded on first use, so that a run can be checked from titles and lengths alone."""

    id: str
    title: str
    author: Author | None
    """None unless the ascription is secure."""
    words: int
    load: Callable[[], Tokens]

    @classmethod
    def from_text(cls, text: str, title: str, author: Author | str | None = None, id: str = "") -> "Work":
        tokens = tokenise(text)
        return cls(
            id or title, title, Author(author) if isinstance(author, str) else author, len(tokens), lambda: tokens
        )

    @cached_property
    def tokens(self) -> Tokens:
        """The words to analyse: excluded ranges are already left out, and a lone waw is joined to its word."""
        return self.load().with_waw_attached()


def by_author(works: Iterable[Work]) -> dict[Author, list[Work]]:
    """Works of secure authorship, grouped, with the authors in order of name."""
    groups: dict[Author, list[Work]] = {}
    for work in works:
        if work.author:
            groups.setdefault(work.author, []).append(work)
    return dict(sorted(groups.items(), key=lambda group: group[0].name))

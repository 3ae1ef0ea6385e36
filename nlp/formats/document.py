"""What a reader makes of a file. All offsets count code points in `Document.text`."""

from typing import Literal

from msgspec import Struct, field

AsideKind = Literal["footnote", "running-head", "variant", "editorial", "deleted", "marginal", "front-matter"]


class Page(Struct, frozen=True):
    """A page of the edition or manuscript. It runs from `start` to the next page's start."""

    start: int
    number: str
    volume: str = ""


class Heading(Struct, frozen=True):
    """A range of the text that is a heading. Level 1 is the outermost."""

    start: int
    end: int
    level: int = 1


class Aside(Struct, frozen=True):
    """Words that the file holds and the author's text does not, with the place where they stood."""

    at: int
    kind: AsideKind
    text: str


class Metadata(Struct):
    """What the file says of itself; empty where it says nothing."""

    title: str = ""
    author: str = ""
    author_key: str = ""
    """OpenITI's name for the author, such as `0505Ghazali`."""
    died: int | None = None
    """The author's year of death, AH."""
    shelfmark: str = ""
    date: str = ""
    edition: str = ""


class Document(Struct):
    text: str
    """The author's words as the file spells them. A line feed separates paragraphs, and there is no other line end."""
    format: str
    pages: list[Page] = []
    headings: list[Heading] = []
    asides: list[Aside] = []
    metadata: Metadata = field(default_factory=Metadata)

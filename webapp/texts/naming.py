"""What the names of an upload's files and folders say about its texts."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from nlp.folders import death_year
from webapp.texts.models import Ascription

_NOT_AUTHORS = {
    **dict.fromkeys(("disputed", "questioned", "doubtful", "test", "pseudo", "منسوب", "مشكوك"), Ascription.DISPUTED),
    **dict.fromkeys(("unknown", "anonymous", "anon", "مجهول"), Ascription.UNKNOWN),
}
# OpenITI's repositories are named for a span of years, as in 0525AH.
_CONTAINER = re.compile(
    r"known|secure|authors|candidates|corpus|texts|books|files|data|كتب|نصوص|\d{4}AH.*", re.IGNORECASE
)
_EXTENSION = re.compile(r"\.(txt|text|md|markdown|x?html?|xml|tei|docx?|epub|pdf|zip|odt|rtf)$", re.IGNORECASE)


@dataclass(frozen=True)
class Folder:
    """What a file's place among the folders says of it."""

    author: str = ""
    is_alone: bool = False
    """A folder with no other beside it may as well be named for something else, so the file's own word goes first."""
    ascription: Ascription | None = None


def read_folders(paths: Sequence[str]) -> dict[str, Folder]:
    """For the files of one ZIP or one drop. Authors are the first folders that stand side by side."""
    inside: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for path in paths:
        folders = PurePosixPath(path).parts[:-1]
        for depth, name in enumerate(folders):
            inside[folders[:depth]].add(name)
    return {path: _folder(PurePosixPath(path).parts[:-1], inside) for path in paths}


def _folder(folders: tuple[str, ...], inside: Mapping[tuple[str, ...], set[str]]) -> Folder:
    author, is_author_alone, ascription = "", False, None
    for depth, name in enumerate(folders):
        is_alone = len(inside[folders[:depth]]) == 1
        is_wrapper = is_alone and folders[: depth + 1] in inside
        # Beside authors' folders, "test" holds the texts in question; around them it is just a name.
        if name.lower() in _NOT_AUTHORS and not (is_wrapper and name.lower() == "test"):
            ascription = _NOT_AUTHORS[name.lower()]
        elif not author and not _CONTAINER.fullmatch(name) and (death_year(name) or not is_wrapper):
            author, is_author_alone = name, is_alone
    return Folder(author, is_author_alone, ascription)


def title_of(path: str) -> str:
    name = PurePosixPath(path).name
    return " ".join(_EXTENSION.sub("", name).replace("_", " ").split()) or name

"""What the names of an upload's files and folders say about its texts."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from nlp.folders import death_year
from webapp.texts.models import Ascription

_NOT_AUTHORS = {
    **dict.fromkeys(("disputed", "questioned", "doubtful", "test", "pseudo", "منسوب", "مشكوك"), Ascription.DISPUTED),
    **dict.fromkeys(("unknown", "anonymous", "anon", "مجهول"), Ascription.UNKNOWN),
}
_CONTAINERS = {"known", "secure", "authors", "candidates", "corpus", "texts", "data"}
_EXTENSION = re.compile(r"\.(txt|text|md|markdown|x?html?|xml|tei|docx?|epub|pdf|zip|odt|rtf)$", re.IGNORECASE)


class Layout:
    """The first folder in which the files part ways names their author; the folders that they all share do not."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.count = len(paths)
        levels = zip(*(PurePosixPath(path).parts[:-1] for path in paths), strict=False)
        self._shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))

    def folder_of(self, path: str) -> tuple[str, Ascription | None]:
        """The author that the file's folder names, or else the ascription that it stands for, if either."""
        folders = PurePosixPath(path).parts[:-1]
        for depth, folder in enumerate(folders):
            name = folder.strip()
            if name.lower() in _NOT_AUTHORS and depth >= self._shared - 1:
                return "", _NOT_AUTHORS[name.lower()]
            if death_year(name) and not name.endswith("AH"):
                return name, None
            if depth >= self._shared and name.lower() not in _CONTAINERS and not death_year(name):
                return name, None
        return "", None


def title_of(path: str) -> str:
    name = PurePosixPath(path).name
    return " ".join(_EXTENSION.sub("", name).replace("_", " ").split()) or name

"""The built-in scheme: 78 topics in 22 themes, gathered from the chapter titles of the six books."""

import re
import tomllib
from dataclasses import dataclass

from nlp.hadith.storage import DATA
from nlp.text import normalise
from nlp.text.alphabet import without_marks


@dataclass(frozen=True)
class Theme:
    id: str
    english: str
    arabic: str


@dataclass(frozen=True)
class Topic:
    id: str
    english: str
    arabic: str
    theme: Theme
    chapters: tuple[str, ...]


_TABLE = tomllib.loads((DATA / "scheme.toml").read_text(encoding="utf-8"))
THEMES = {id: Theme(id, theme["english"], theme["arabic"]) for id, theme in _TABLE.items()}
TOPICS = {
    id: Topic(id, topic["english"], topic["arabic"], theme, tuple(topic["chapters"]))
    for theme in THEMES.values()
    for id, topic in _TABLE[theme.id]["topics"].items()
}

_FRAME = re.compile(r"^(?:كتاب|ابواب) | عن (?:رسول الله|النبي)(?: صلي الله(?: عليه وسلم)?)?$")


def topic_of_chapter(title: str) -> str | None:
    """The topic for a chapter's title, whatever its vowel marks and with or without `كتاب`."""
    core = _core(title)
    fitting = [(topic, known) for topic in TOPICS.values() for known in topic.chapters if _CORES[known] == core]
    if len({topic.id for topic, _known in fitting}) > 1:
        # Only the hamza tells faith (الإيمان) from oaths (الأيمان).
        fitting = [(topic, known) for topic, known in fitting if known in without_marks(title)]
    return fitting[0][0].id if fitting else None


def _core(title: str) -> str:
    return _FRAME.sub("", normalise(title)).replace(" ", "")


_CORES = {known: _core(known) for topic in TOPICS.values() for known in topic.chapters}

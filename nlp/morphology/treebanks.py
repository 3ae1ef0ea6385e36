"""Universal Dependencies treebanks as written words: the treebanks split off the particles, and texts do not."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nlp.morphology.tags import Labels
from nlp.text import tokenise
from nlp.text.alphabet import without_marks

Tagged = tuple[str, Labels]

_PARTS = {"NOUN": "noun", "PROPN": "noun", "NUM": "noun", "ADJ": "adjective", "VERB": "verb", "AUX": "verb"}
_NUMBERS = {"Sing": "singular", "Dual": "dual", "Plur": "plural"}
_PROCLITICS = {"و", "ف", "ب", "ل", "ك", "س"}
_ENCLITICS = {"ي", "ني", "نا", "ك", "كما", "كم", "كن", "ه", "ها", "هما", "هم", "هن"}
UNKNOWN = "?"
"""The value of a category that the treebank does not give for a word."""


@dataclass(frozen=True)
class _Piece:
    form: str
    part: str
    features: dict[str, str]

    @property
    def leans_forward(self) -> bool:
        return self.form in _PROCLITICS and self.part != "PRON"

    @property
    def leans_back(self) -> bool:
        return self.part == "PRON" and self.form in _ENCLITICS and self.features.get("Case") != "Nom"


def read(path: Path) -> Iterator[Tagged]:
    group: list[_Piece] = []
    for line in [*path.read_text(encoding="utf-8").splitlines(), ""]:
        cells = line.split("\t")
        piece = None
        if cells[0].isdigit() and len(tokenise(cells[1])) == 1:
            features = dict(pair.split("=") for pair in cells[5].split("|") if "=" in pair)
            piece = _Piece(without_marks(cells[1]), cells[3], features)
        if group and not (piece and (piece.leans_back or all(earlier.leans_forward for earlier in group))):
            word = _written(group)
            if word.isalpha() and word != "و":
                yield word, _labels(group)
            group = []
        if piece:
            group.append(piece)


def _written(group: list[_Piece]) -> str:
    word = ""
    for piece in group:
        if piece.leans_back and word:
            word = word[:-1] + {"ة": "ت", "ى": "ي" if word[-3:] in ("على", "إلى", "لدى") else "ا"}.get(
                word[-1], word[-1]
            )
        word += piece.form[1:] if word.endswith("ل") and piece.form.startswith("ال") else piece.form
    return word


def _labels(group: list[_Piece]) -> Labels:
    at = next((n for n, piece in enumerate(group) if not piece.leans_forward), len(group) - 1)
    at -= bool(at and group[at].leans_back)
    head, before = group[at], {piece.form for piece in group[:at]}
    part = UNKNOWN if head.part == "X" else _PARTS.get(head.part, "other")
    labels = {
        "part": part,
        "conjunction": "yes" if before & {"و", "ف"} else "",
        "preposition": "yes" if any(piece.part == "ADP" for piece in group[:at]) else "",
        "pronoun": next((p.features.get("Person", "") for p in reversed(group) if p.part == "PRON"), ""),
    }
    if part == UNKNOWN:
        return dict.fromkeys([*labels, "tense", "person", "number"], UNKNOWN)
    if part != "other":
        labels["number"] = _NUMBERS.get(head.features.get("Number", ""), UNKNOWN)
    if part == "verb":
        tense = {"Perf": "past", "Imp": "present"}.get(head.features.get("Aspect", ""), UNKNOWN)
        labels["tense"] = "imperative" if head.features.get("Mood") == "Imp" else tense
        labels["person"] = head.features.get("Person", UNKNOWN)
    return labels

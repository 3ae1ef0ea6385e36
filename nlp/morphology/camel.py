"""CAMeL Tools' analyser (Obeid et al. 2020, LREC), for users who have installed its database.

The analyser lists a word's possible readings. The one that agrees best with the built-in tagger, which sees the
context, is taken, and a word that the database lacks keeps the built-in tags.
"""

import hashlib
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np

from nlp.messages import InputError, _
from nlp.morphology import tagger
from nlp.morphology.tags import Labels, Tags, encode
from nlp.text import Tokens

_PARTS = {"noun": "noun", "adj": "adjective", "verb": "verb"}
_TENSES = {"p": "past", "i": "present", "c": "imperative"}
_NUMBERS = {"s": "singular", "d": "dual", "p": "plural"}


def _database() -> Path:
    """`TAHQIQ_CAMEL_DB`, or else the default of `camel_data`."""
    missing = InputError(
        _(
            "CAMeL's morphology database is not installed. Run “camel_data -i morphology-db-msa-r13” where Tahqiq "
            "runs, or choose the built-in tagger."
        )
    )
    # Without a catalogue, merely importing these modules would fetch one from the internet.
    default = Path.home() / ("AppData/Roaming/camel_tools" if sys.platform == "win32" else ".camel_tools")
    if not (Path(os.environ.get("CAMELTOOLS_DATA", default)).expanduser() / "catalogue.json").is_file():
        raise missing
    from camel_tools.data import CATALOGUE, CatalogueError

    try:
        path = Path(os.environ.get("TAHQIQ_CAMEL_DB") or CATALOGUE.get_dataset("MorphologyDB").path / "morphology.db")
    except CatalogueError as error:
        raise missing from error
    if not path.is_file():
        raise missing
    return path


class Analyser:
    def __init__(self) -> None:
        self._path = _database()
        from camel_tools.morphology.analyzer import Analyzer
        from camel_tools.morphology.database import MorphologyDB
        from camel_tools.morphology.errors import DatabaseParseError

        try:
            self._analyser = Analyzer(MorphologyDB(str(self._path)))
        except (DatabaseParseError, UnicodeDecodeError) as error:
            raise InputError(_("CAMeL's morphology database is damaged. Install it again.")) from error
        self._readings: dict[int, list[tuple[list[int], int]]] = {}

    def model(self) -> dict[str, str]:
        with self._path.open("rb") as file:
            return {**tagger.model(), "camel": hashlib.file_digest(file, "sha256").hexdigest()}

    def tag(self, tokens: Tokens) -> Tags:
        tags = tagger.tag(tokens)
        for word, (key, guess) in enumerate(zip(tokens.keys.tolist(), tags.codes.tolist(), strict=True)):
            if key not in self._readings:
                self._readings[key] = self._analyse(tokens.spelling(word))
            if readings := self._readings[key]:
                agreement = [sum(map(int.__eq__, codes, guess)) for codes, _lemma in readings]
                tags.codes[word], tags.lemmas[word] = readings[int(np.argmax(agreement))]
        return tags

    def _analyse(self, word: str) -> list[tuple[list[int], int]]:
        """The distinct readings, the likeliest first where the database says which that is."""
        analyses = sorted(self._analyser.analyze(word), key=lambda analysis: (-_likelihood(analysis), analysis["lex"]))
        readings = dict.fromkeys((tuple(encode(_labels(analysis))), analysis["lex"]) for analysis in analyses)
        return [
            (list(codes), int.from_bytes(hashlib.blake2b(lemma.encode(), digest_size=8).digest()))
            for codes, lemma in readings
        ]


def _likelihood(analysis: dict[str, Any]) -> float:
    value = analysis.get("pos_lex_logprob")
    return -99.0 if value in (None, "", "*") else float(value)


def _labels(analysis: dict[str, Any]) -> Labels:
    def person(value: str) -> str:
        return value[0] if value.startswith(("1", "2", "3")) else ""

    pos = analysis["pos"]
    part = "other" if pos == "verb_pseudo" else _PARTS.get(pos.partition("_")[0], "other")
    return {
        "part": part,
        "tense": _TENSES.get(analysis.get("asp", ""), "") if part == "verb" else "",
        "person": person(analysis.get("per", "")) if part == "verb" else "",
        "number": _NUMBERS.get(analysis.get("num", ""), "") if part != "other" else "",
        "conjunction": "yes" if analysis.get("prc2", "").startswith(("wa", "fa")) else "",
        "preposition": "yes" if analysis.get("prc1", "").endswith("_prep") else "",
        "pronoun": person(analysis.get("enc0", "")) or (person(analysis.get("per", "")) if pos == "pron" else ""),
    }

import re

import pytest

from tools import translations

PLACEHOLDER = re.compile(r"%\(\w+\)s")
TAG = re.compile(r"</?\w+>")
every_language = pytest.mark.parametrize("path", translations.FILES, ids=lambda path: path.parents[1].name)


def forms(value):
    return [value] if isinstance(value, str) else list(value)


@every_language
def test_no_string_is_untranslated(path):
    """Run `python -m tools.translations`, translate what is new, and run it again."""
    catalog = translations.read(path)
    found = ((text, catalog.get(forms(text)[0])) for text, _file in translations.source_strings())
    assert {text for text, message in found if message is None or not all(forms(message.string))} == set()
    assert path.with_suffix(".mo").read_bytes() == translations.compiled(catalog)


@every_language
def test_a_translation_keeps_its_placeholders_and_markup(path):
    wrong = []
    for message in filter(lambda message: message.id, translations.read(path)):
        english = forms(message.id)[-1]
        wanted = set(PLACEHOLDER.findall(english))
        # "One text" and "two texts" need no number.
        optional = {"%(count)s", "%(number)s"} if message.pluralizable else set()
        for text in forms(message.string):
            given = set(PLACEHOLDER.findall(text))
            if not wanted - optional <= given <= wanted | set(PLACEHOLDER.findall(forms(message.id)[0])) or sorted(
                TAG.findall(text)
            ) != sorted(TAG.findall(english)):
                wrong.append(text)
    assert wrong == []

"""Bring the translations up to date with the source, and compile them: `python -m tools.translations`.

It uses Babel, so that nobody needs GNU gettext. New strings are added to each `.po` file with an empty translation.
"""

import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract
from django.conf import settings
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[1]
FILES = sorted(ROOT.glob("webapp/locale/*/LC_MESSAGES/django.po"))
_KEYWORDS = {"_": None, "gettext": None, "gettext_lazy": None, "ngettext": (1, 2), "ngettext_lazy": (1, 2)}


def source_strings() -> Iterator[tuple[str | tuple[str, ...], str]]:
    """Each string that is marked for translation, with its file."""
    paths = [*ROOT.glob("nlp/**/*.py"), *ROOT.glob("webapp/**/*.py"), *ROOT.glob("templates/**/*.html")]
    for path in sorted(paths):
        code = path.read_text(encoding="utf-8")
        if path.suffix == ".html":
            # What Django makes of a template is Python's calls among filler, at any indentation.
            code = "\n".join(line.strip() for line in templatize(code).splitlines())
        for _line, message, _comments, _context in extract("python", io.BytesIO(code.encode()), _KEYWORDS):
            yield message, path.relative_to(ROOT).as_posix()


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return pofile.read_po(file)


def compiled(catalog: Catalog) -> bytes:
    data = io.BytesIO()
    mofile.write_mo(data, catalog)
    return data.getvalue()


def main() -> None:
    settings.configure(USE_I18N=True)
    template = Catalog()
    for message, name in source_strings():
        template.add(message, locations=[(name, None)])
    for path in FILES:
        catalog = read(path)
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            pofile.write_po(file, catalog, width=0, ignore_obsolete=True, include_lineno=False)
        path.with_suffix(".mo").write_bytes(compiled(read(path)))
        missing = sum(not all(message.string) if message.pluralizable else not message.string for message in catalog)
        print(f"{path.relative_to(ROOT)}: {len(catalog)} strings, {missing} untranslated")


if __name__ == "__main__":
    main()

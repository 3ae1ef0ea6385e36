"""The time to read each format, as a multiple of a bare `re.findall` over the same words.

python -m benchmarks.formats [FOLDER of plain texts] [--pdf FILE]
"""

import argparse
import io
import re
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.timing import CORPORA, best_times
from nlp.formats import read

WORD = re.compile("[\u0621-\u0652]+")
WORDS_A_LINE, LINES_A_PAGE = 12, 25


def books(words: list[str]) -> dict[str, bytes]:
    lines = [" ".join(words[start : start + WORDS_A_LINE]) for start in range(0, len(words), WORDS_A_LINE)]
    pages = [lines[start : start + LINES_A_PAGE] for start in range(0, len(lines), LINES_A_PAGE)]

    def book(opening: str, page: str, between_lines: str, closing: str = "") -> bytes:
        body = "".join(page.format(number, between_lines.join(lines)) for number, lines in enumerate(pages, 1))
        return (opening + body + closing).encode()

    docx = io.BytesIO()
    with zipfile.ZipFile(docx, "w", zipfile.ZIP_DEFLATED) as archive:
        paragraph, between = "<p><r><t>{1}</t></r></p>", " </t></r><r><rPr><rtl/></rPr><t>"
        archive.writestr("word/document.xml", book("<document><body>", paragraph, between, "</body></document>"))
    sheet = "<div class='PageText'><div class='PageHead'><span class='PageNumber'>{}</span></div>{}</div>"
    return {
        "plain text": book("", "{1}\n", " "),
        "mARkdown": book("######OpenITI#\n", "# {1} ms{0} PageV01P{0:03}\n", "\n~~"),
        "Shamela HTML": book("<html>", sheet, "</p>"),
        "TEI": book("<TEI><text>", "<pb n='{}'/><p>{}</p>", "<lb/>", "</text></TEI>"),
        "docx": docx.getvalue(),
    }


def report(name: str, task: Callable[[], object], text: str) -> None:
    times = best_times({"read": task, "findall": partial(WORD.findall, text)}, rounds=3)
    ratio = times["read"] / times["findall"]
    print(f"{name:16} {len(text.split()):>10,} words {times['read']:8.3f} s {ratio:8.2f} x findall")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=CORPORA / "authors")
    parser.add_argument("--pdf", type=Path)
    options = parser.parse_args()
    files = [path.read_bytes() for path in sorted(options.folder.rglob("*.txt"))[:100]]
    text = " ".join(data.decode() for data in files)
    report(f"{len(files)} plain files", lambda: [read(data, "") for data in files], text)
    words = WORD.findall(text)[:1_000_000]
    for name, data in books(words).items():
        report(name, partial(read, data, ""), " ".join(words))
    if options.pdf:
        data = options.pdf.read_bytes()
        report("PDF", partial(read, data, ""), read(data, "").text)


if __name__ == "__main__":
    main()

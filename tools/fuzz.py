"""Feed the readers damaged input, and report whatever gives neither a sound result nor a refusal.

python -m tools.fuzz [--seed N] [--runs N] [--samples FOLDER] [--keep FOLDER] [TARGET ...]

A run repeats from its seed. Set a memory limit first, with `ulimit -v`.
"""

import argparse
import io
import random
import re
import sys
import time
import traceback
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import msgspec

from nlp import formats, sheets
from nlp.abjad import calculator, cues
from nlp.abjad.letters import write
from nlp.abjad.number_words import VOCABULARY
from nlp.abjad.table_result import table_result
from nlp.abjad.tables import decode_table
from nlp.hadith.table import propose_layout, read_rows
from nlp.messages import InputError
from tests.nlp import samples
from tests.nlp.formats.files import assert_sound, zipped

SLOW_SECONDS = 3
LARGEST_SAMPLE = 60_000

_TOKEN = re.compile(rb"<[^<>]*>|\"[^\"]*\"|'[^']*'|[0-9]+|[A-Za-z]+|[\x80-\xff]+|.", re.DOTALL)
_NUMBERS = [b"0", b"-1", b"1", b"255", b"65536", b"4294967295", b"1e999", b"9" * 30, b"9" * 5000]
_CHARACTERS = [
    *"\0\x02\x05\r\n\t\"'<>&%()²٣½\u064e\u0640\u200d\u2028\ufeff\ufdfa\U0001f4dc",
    "&#2;",
    "&#x85;",
    "&nbsp;",
]
_WORDS = sorted({*VOCABULARY, *cues.UNITS, *cues.SIGNS, *map(write, range(0, 2000, 23))})


@dataclass(frozen=True)
class Finding:
    target: str
    data: bytes
    fault: str


def read_upload(data: bytes) -> None:
    # A process for each PDF would take most of the time, and would hide where a fault lies.
    with patch("nlp.confined.Parser.parts", lambda parser, data, _exhausted: resolve_name(parser.function)(data)):
        for source in formats.unpack(data, "file"):
            with suppress(InputError):
                assert_sound(formats.read(source.data, source.path))


def read_sheet(data: bytes) -> None:
    rows = sheets.read_sheet(data, "file")
    assert len(set(map(len, rows))) == 1
    assert not any("\0" in cell for row in rows for cell in row)
    read_rows(rows, propose_layout(rows), "file")


def calculate(data: bytes) -> None:
    text = data.decode(errors="ignore")
    calculator.readings(text)
    for _order, found in calculator.calculate_both(text):
        for part in (*found.quantities, *found.equations):
            assert 0 <= part.start < part.end <= len(text)
            msgspec.json.encode(part.remarks())
        assert all(quantity.notation and quantity.decimal is not None for quantity in found.quantities)
        assert all(equation.formula.mathml and equation.formula.display for equation in found.equations)
        msgspec.json.encode(found.chronogram and found.chronogram.remarks())


def read_table(data: bytes) -> None:
    rows = sheets.read_sheet(data, "file")
    for layout, signs in (("auto", False), ("joined", False), ("separate", True)):
        msgspec.json.encode(table_result(decode_table(rows, "eastern", layout, signs)))


TARGETS: dict[str, tuple[Callable[[bytes], None], Callable[[], dict[str, bytes]]]] = {
    "formats": (read_upload, samples.documents),
    "sheets": (read_sheet, samples.text_sheets),
    "workbooks": (read_sheet, samples.workbooks),
    "calculator": (calculate, samples.calculations),
    "tables": (read_table, samples.abjad_tables),
}


def mutated(data: bytes, chance: random.Random, words: Sequence[str] = ()) -> bytes:
    """A ZIP is mostly damaged inside a member and packed again, or its checksums would stop every change."""
    if data.startswith(b"PK") and chance.random() < 0.85:
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
            name = chance.choice(list(members))
            return zipped(members | {name: mutated(members[name], chance)})
    if not words and chance.random() < (0.8 if b"\0" in data else 0.1):
        damaged = bytearray(data or b" ")
        # Most of a binary file is padding, where damage does nothing.
        places = [place for place, byte in enumerate(damaged) if byte not in (0, 255)] or [0]
        for place in chance.choices(places, k=chance.randint(1, 6)):
            damaged[min(place + chance.randint(0, 3), len(damaged) - 1)] = chance.choice(
                [0, 255, chance.randrange(256)]
            )
        return bytes(damaged)
    tokens = _TOKEN.findall(data) or [b""]
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(tokens))
        tokens[at] = _changed(tokens[at], chance.choice(tokens), chance, words)
    return b"".join(tokens)


def _changed(token: bytes, other: bytes, chance: random.Random, words: Sequence[str]) -> bytes:
    if words and chance.random() < 0.6:
        return b" ".join([token, *(word.encode() for word in chance.choices(words, k=chance.randint(1, 3))), b""])
    if token.startswith(b"<") and len(token) > 3 and chance.random() < 0.6:
        return b"<%s>" % mutated(token[1:-1], chance)
    character = chance.choice(_CHARACTERS).encode()
    repeated = (token[:200] + chance.choice([b"", b" "])) * chance.choice([2, 12, 100, 3000])
    return chance.choice([b"", other, token + other, chance.choice(_NUMBERS), character, token + character, repeated])


def findings(target: str, seed: int, runs: int, more_samples: Sequence[bytes] = ()) -> Iterator[Finding]:
    """One for each place that fails."""
    check, own_samples = TARGETS[target]
    pool, chance, seen = [*own_samples().values(), *more_samples], random.Random(seed), set()
    for _ in range(runs):
        data = mutated(chance.choice(pool), chance, _WORDS if target in ("calculator", "tables") else ())
        fault, start = "", time.process_time()
        try:
            check(data)
        except InputError as error:
            str(error)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} at {place.filename}:{place.lineno}"
        if (seconds := time.process_time() - start) > SLOW_SECONDS:
            fault = fault or f"slow: {seconds:.0f} s"
        if fault and fault not in seen:
            seen.add(fault)
            yield Finding(target, data, fault)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"Of {', '.join(TARGETS)}; all by default.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", type=int, default=2000, help="For each target.")
    parser.add_argument("--samples", type=Path, help="A folder of further files to start from.")
    parser.add_argument("--keep", type=Path, help="A folder for the inputs that failed.")
    options = parser.parse_args()
    paths = sorted(options.samples.iterdir()) if options.samples else []
    more = [path.read_bytes() for path in paths if path.is_file() and path.stat().st_size <= LARGEST_SAMPLE]
    count = 0
    for target in options.targets or TARGETS:
        for finding in findings(target, options.seed, options.runs, more):
            count += 1
            name = f"{target}-{options.seed}-{count}"
            print(name, finding.fault, flush=True)
            if options.keep:
                (options.keep / name).write_bytes(finding.data)
    sys.exit(count > 0)


if __name__ == "__main__":
    main()

"""What holds for every method, so that a new one is tested unasked."""

import random
import re
from pathlib import Path

import msgspec
import pytest

from nlp import methods
from nlp.messages import InputError
from nlp.results import Place, Result, Verdict
from nlp.tables import as_table
from nlp.works import Work
from tests.prose import prose

every_method = pytest.mark.parametrize("method", methods.METHODS, ids=lambda method: method.id)


def inputs_for(method):
    inputs = {}
    for number, role in enumerate(method.roles):
        words = max(1200, role.min_words)
        if role.authorship == "questioned":
            inputs[role.name] = [Work.from_text(prose("A", 5 * words, "asked"), "asked")]
        elif role.min_works or role.name == "known":
            authors = "A" if role.one_author else "ABC"
            texts = {(author, f"{author}{number}{n}") for author in authors for n in range(3)}
            inputs[role.name] = [
                Work.from_text(prose(author, words, title), title, author) for author, title in sorted(texts)
            ]
    return inputs


def places_in(value):
    if isinstance(value, Place):
        yield value
    elif isinstance(value, msgspec.Struct | list):
        for part in value if isinstance(value, list) else msgspec.structs.astuple(value):
            yield from places_in(part)


@every_method
def test_a_method_reports_progress_and_gives_a_result_that_repeats(method):
    inputs, reported = inputs_for(method), []
    result = method.run(inputs, seed=1, progress=lambda stage, done: reported.append(done))
    stored = msgspec.json.encode(result)
    assert stored == msgspec.json.encode(method.run(inputs, seed=1))
    assert reported
    assert all(0 <= done <= 1 for done in reported)
    result = msgspec.json.decode(stored, type=Result)
    assert isinstance(result.sections[0].shapes[0], Verdict)
    for table in (as_table(shape) for section in result.sections for shape in section.shapes):
        assert all(len(row) == len(table.columns) for row in table.rows)
        assert "%(" not in f"{table.title}{table.caption}"
    lengths = {work.id: len(work.tokens.text) for works in inputs.values() for work in works}
    assert all(0 <= place.start <= place.end <= lengths[place.work] for place in places_in(result))


@every_method
def test_a_methods_settings_are_bounded(method):
    assert all(each.bounds or each.choices or isinstance(each.default, bool) for each in method.parameters)
    with pytest.raises(InputError, match="has no setting"):
        method.settings({"no-such-thing": 1})
    with pytest.raises(InputError, match="at least"):
        method.run({})


def rewritten(inputs, write, roles):
    return {
        role: [Work.from_text(write(work), work.title, work.author) for work in works] if role in roles else works
        for role, works in inputs.items()
    }


def verdicts(method, inputs, parameters):
    """None for a refusal. JSON has no NaN, so one shows as a result that does not come back the same."""
    try:
        result = method.run(inputs, parameters)
    except InputError:
        return None
    assert msgspec.json.decode(msgspec.json.encode(result)) == msgspec.msgpack.decode(msgspec.msgpack.encode(result))
    return result.shapes(Verdict)


def noise(work):
    chance = random.Random(work.title)
    return " ".join("".join(chance.choices("بتثجحخدذرزسشصضطظعغ", k=5)) for _ in range(work.words))


def fewest_rounds(method):
    return {each.name: each.bounds[0] for each in method.parameters if each.name in ("rounds", "trees")}


@every_method
@pytest.mark.parametrize(
    "write",
    [lambda work: "قال " * work.words, lambda work: f"{prose('A', 20)} " * (work.words // 20), noise],
    ids=["one word", "one sentence", "noise"],
)
def test_a_text_with_no_style_gets_no_verdict(method, write):
    inputs = inputs_for(method)
    for roles in (["questioned"], inputs) if "questioned" in inputs else (inputs,):
        found = verdicts(method, rewritten(inputs, write, roles), fewest_rounds(method))
        assert not found or found[0].answer in (None, "undecided")


@every_method
@pytest.mark.parametrize("end", [0, 1], ids=["lowest", "highest"])
def test_the_ends_of_the_bounds_give_a_result_or_a_refusal(method, end):
    parameters = {each.name: each.bounds[end] for each in method.parameters if each.bounds}
    assert verdicts(method, inputs_for(method), parameters | fewest_rounds(method)) != []


@every_method
def test_a_methods_bounds_are_in_the_manual(method):
    page = (Path(__file__).parents[2] / "docs" / "methods" / "limits.md").read_text(encoding="utf-8")
    [row] = [line for line in page.splitlines() if line.startswith(f"| `{method.id}` |")]
    assert all(re.search(rf"`{role.name}` (?:\d+ to )?{role.max_works:,}(?![\d,])", row) for role in method.roles)
    bounded = [(each.name, *each.bounds) for each in method.parameters if each.bounds]
    assert all(f"`{name}` {low:,g} to {high:,g}" in row for name, low, high in bounded)

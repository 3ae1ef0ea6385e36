"""What holds for every method, so that a new one is tested unasked."""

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

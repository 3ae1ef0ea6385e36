import os

import pytest

from nlp import confined
from nlp.messages import InputError, _

EXHAUSTED = _("Too heavy.")


def parse(data):
    yield len(data)
    if data == b"memory":
        bytearray(10**9)
    while data == b"time":
        pass
    if data == b"refuse":
        raise InputError(_("Row %(row)s is wrong.", row=3))
    if data == b"bug":
        raise KeyError("a fault of ours")
    yield os.getpid()


PARSER = confined.Parser("tests.nlp.test_confined:parse", int)


def test_parts_come_from_another_process():
    size, process = PARSER.parts(bytes(10**6), EXHAUSTED)
    assert size == 10**6
    assert process != os.getpid()


@pytest.mark.parametrize(("data", "message"), [(b"memory", "Too heavy"), (b"time", "Too heavy"), (b"refuse", "Row 3")])
def test_exhaustion_and_refusals_are_input_errors(data, message, monkeypatch):
    monkeypatch.setattr(confined, "SECONDS", 0.3)
    with pytest.raises(InputError, match=message):
        list(PARSER.parts(data, EXHAUSTED))


def test_a_bug_is_not_blamed_on_the_file():
    with pytest.raises(RuntimeError, match="a fault of ours"):
        list(PARSER.parts(b"bug", EXHAUSTED))

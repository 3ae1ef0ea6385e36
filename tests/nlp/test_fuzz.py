import pytest

from tools import fuzz


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_damaged_input_gives_a_sound_result_or_a_refusal(target, monkeypatch):
    monkeypatch.setattr(fuzz, "SLOW_SECONDS", 60)
    runs = {"workbooks": 15, "tables": 30}.get(target, 600)
    assert list(fuzz.findings(target, seed=0, runs=runs)) == []


def test_a_crash_is_found_once(monkeypatch):
    monkeypatch.setitem(fuzz.TARGETS, "broken", (lambda data: data[10**9], lambda: {"sample": b"a b c"}))
    [finding] = fuzz.findings("broken", seed=0, runs=5)
    assert finding.fault.startswith("IndexError")

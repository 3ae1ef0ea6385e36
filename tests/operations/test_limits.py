"""Past a cap the refusal is clear, and neither it nor a long book takes more than the memory and time allowed here."""

import multiprocessing
import resource
from concurrent.futures import ProcessPoolExecutor

import pytest

from nlp.messages import InputError
from tests.operations import oversized

MEMORY = 2_500_000_000
SECONDS = 60
"""Of the processor's time. Whatever is quadratic in these inputs takes many times as long."""


def confine():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def outcome(name, *arguments):
    """Runs in the child, which the system ends if it overruns."""
    used = int(resource.getrusage(resource.RUSAGE_SELF).ru_utime)
    resource.setrlimit(resource.RLIMIT_CPU, (used + SECONDS, resource.RLIM_INFINITY))
    try:
        return getattr(oversized, name)(*arguments)
    except InputError as error:
        return str(error)


@pytest.fixture
def confined(pool):
    return lambda *arguments: pool.submit(outcome, *arguments).result()


@pytest.fixture(scope="module")
def pool():
    with pytest.MonkeyPatch.context() as patch:
        # Each of its threads reserves address space, so on a large machine they alone would pass the limit.
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), confine) as pool:
            yield pool


@pytest.mark.parametrize("form", ["vowelled", "mARkdown", "docx"])
def test_a_book_of_five_million_words_is_read(confined, form):
    assert confined("words_in_long_book", form) == 5_000_000


@pytest.mark.parametrize("case", oversized.PAST_A_CAP)
def test_past_a_cap_the_refusal_names_it(confined, case):
    assert oversized.PAST_A_CAP[case][1] in confined("past_a_cap", case)


@pytest.mark.parametrize("case", oversized.AWKWARD)
def test_an_awkward_file_within_the_caps_is_read(confined, case):
    assert confined("awkward", case) is True


def test_a_huge_file_on_disk_is_refused_unread(confined, tmp_path):
    with (tmp_path / "book").open("wb") as file:
        file.truncate(10**10)
    assert "larger than 500 MB" in confined("text_on_disk", tmp_path / "book")
    assert "larger than 2,000 MB" in confined("atlas_on_disk", tmp_path / "book")

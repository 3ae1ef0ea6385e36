"""Made-up authors: each draws real words at rates of his own, and each of his books strays from those a little."""

import numpy as np
import pytest

from nlp.authorship.atlas import weights
from nlp.authorship.atlas.building import build
from nlp.works import Author, Work


def _text(style, book, words):
    fitted = weights.built_in()
    features = np.flatnonzero(fitted.kinds == 0)
    habits = np.random.default_rng(style).normal(0, 0.8, len(features))
    rng = np.random.default_rng([style, book])
    rates = fitted.usual_rates[features] * np.exp(habits + rng.normal(0, 0.3, len(features)))
    return " ".join(fitted.labels[feature] for feature in rng.choice(features, words, p=rates / rates.sum()))


@pytest.fixture(scope="session")
def text():
    return lambda style, book, words=4000: _text(style, book, words)


@pytest.fixture(scope="session")
def book(text):
    def make(style, number, author=None, words=4000):
        return Work.from_text(text(style, number, words), f"book {style}.{number}", author)

    return make


@pytest.fixture(scope="session")
def known(book):
    return [book(style, number, name) for style, name in enumerate("ABC") for number in range(2)]


@pytest.fixture(scope="session")
def atlas_file(book, tmp_path_factory):
    """Twenty authors, of styles 10 to 29, who died in 100, 120 and so on."""
    authors = {
        style: Author(f"{100 + 20 * (style - 10):04}Katib{chr(56 + style)}", 100 + 20 * (style - 10))
        for style in range(10, 30)
    }
    path = tmp_path_factory.mktemp("atlas") / "atlas"
    build([book(style, number, author) for style, author in authors.items() for number in range(2)]).save(path)
    return path


@pytest.fixture
def own_atlas(atlas_file, monkeypatch):
    monkeypatch.setenv("TAHQIQ_ATLAS", str(atlas_file))


@pytest.fixture(autouse=True)
def no_other_atlas(monkeypatch):
    monkeypatch.delenv("TAHQIQ_ATLAS", raising=False)

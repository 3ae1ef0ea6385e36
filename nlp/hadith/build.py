"""Rebuild the built-in models: `python -m nlp.hadith.build AUTHORS HADITH [lexicon] [isnad] [topics]`."""

from pathlib import Path

import click

from nlp.hadith import lexicon
from nlp.hadith.labelled import read_labelled
from nlp.hadith.storage import built_in_path
from nlp.hadith.topics import training
from nlp.tables import as_table

MODELS = ("lexicon", "isnad", "topics")
"""Each needs those before it."""
_WEIGHTS = 690_000
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _lexicon(authors: Path) -> bytes:
    return lexicon.train(path.read_text(encoding="utf-8") for path in sorted(authors.glob("*/*.txt")))


def _isnad(hadith: Path) -> bytes:
    from nlp.hadith.isnad.training import examples_from, train

    return train(examples_from([one for one in read_labelled(hadith) if not one.test]))


def _topics(hadith: Path) -> bytes:
    reports = read_labelled(hadith)
    texts, topics = [one.report.matn for one in reports], [one.topic for one in reports]
    trained = training.train(texts, topics, parameters={"weights": _WEIGHTS})
    for measure, share in as_table(trained.quality.sections[0].shapes[1]).rows:
        click.echo(f"{measure}: {share}")
    return trained.model.to_bytes()


@click.command()
@click.argument("authors", type=_FOLDER)
@click.argument("hadith", type=_FOLDER)
@click.argument("models", nargs=-1, type=click.Choice(MODELS))
def build(authors: Path, hadith: Path, models: tuple[str, ...]) -> None:
    """AUTHORS has a folder of texts for each author; HADITH has the LK corpus and labels.csv."""
    for name, make, folder in zip(MODELS, (_lexicon, _isnad, _topics), (authors, hadith, hadith), strict=True):
        if name in (models or MODELS):
            built_in_path(name).write_bytes(make(folder))


if __name__ == "__main__":
    build()

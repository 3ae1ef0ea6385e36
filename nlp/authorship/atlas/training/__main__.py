"""Fits the weights and probabilities on the corpus's `train` authors, and makes the atlas of all its authors."""

from pathlib import Path

import click
import numpy as np

from nlp.authorship.atlas import calibration, store, weights
from nlp.authorship.atlas.building import assemble
from nlp.authorship.atlas.space import Space
from nlp.authorship.atlas.training import corpus as corpora
from nlp.authorship.atlas.training.choosing import pool, weigh
from nlp.authorship.atlas.training.networks import fit_calibration
from nlp.authorship.atlas.training.rule import Fold, fit_rule
from nlp.authorship.atlas.training.trials import Trial, Trials

RULE_FOLDS = 3
TRIAL_FOLDS = 4
PROJECTS = 45
"""Mock projects in each fold."""


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def train(folder: Path) -> None:
    """FOLDER holds a folder for each author, and manifest.csv with the columns `author` and `split`."""
    works, authors = corpora.read(folder)
    corpus = corpora.Corpus.of(works, authors)
    click.echo("Fitting the rule that weighs features")
    splits = [corpus.split(fold, RULE_FOLDS) for fold in range(RULE_FOLDS)]
    rule = fit_rule([Fold.of(corpus, fitted, held, pool(corpus, fitted)) for fitted, held in splits])

    across_books: list[Trial] = []
    projects: list[Trial] = []
    for fold in range(TRIAL_FOLDS):
        click.echo(f"Mock runs on held-out authors, {fold + 1} of {TRIAL_FOLDS}")
        fitted, held = corpus.split(fold, TRIAL_FOLDS)
        fold_weights = weigh(corpus, fitted, pool(corpus, fitted), rule)
        atlas = assemble([corpus.works[work] for work in fitted.tolist()], fold_weights, authors)
        trials = Trials(corpus, held, Space.of(fold_weights, atlas), np.random.default_rng(fold))
        across_books += trials.across_books()
        projects += trials.projects(PROJECTS)
    click.echo("Fitting the probabilities")
    fit_calibration(across_books, projects).save(calibration.PATH)

    click.echo("Making the atlas")
    every = np.arange(len(corpus.works))
    weigh(corpus, every, pool(corpus, every), rule).save(weights.PATH)
    assemble(works, weights.built_in(), authors).save(store.PATH)


if __name__ == "__main__":
    train()

"""Rebuilds nlp/data/atlas from a corpus: `python -m nlp.authorship.atlas.training CORPUS`."""

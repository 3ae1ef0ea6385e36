"""What the built-in tagger is made from. `python -m nlp.abjad.training.build CORPORA` rebuilds it."""

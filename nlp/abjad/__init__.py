"""Abjad numerals, chronograms and equations in words. Only `tagger` and `training` need torch."""

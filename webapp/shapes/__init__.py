"""Showing and exporting the shapes of `nlp.results`. Each shape has one chart and one table, whatever made it."""

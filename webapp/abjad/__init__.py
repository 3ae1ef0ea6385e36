"""Abjad on the site: the calculator, decoded tables, and a project's findings and fine-tuned taggers."""

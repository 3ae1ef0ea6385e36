"""Runs: a method applied to some of a project's texts, with its record and its result."""

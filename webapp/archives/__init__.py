"""A project as one file, to take to another site."""

"""Keeping a whole site's data: backing it up, restoring it, and checking it."""

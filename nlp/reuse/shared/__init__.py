"""Passages that texts have in common."""

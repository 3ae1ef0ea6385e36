"""Browsing the atlas, and linking a project's authors to it."""

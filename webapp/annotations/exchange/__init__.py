"""Annotations in formats that other programs read."""

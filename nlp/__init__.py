"""Tahqiq's analysis library. It needs no database and no server."""

__version__ = "0.1.0"

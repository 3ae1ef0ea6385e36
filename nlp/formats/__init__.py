"""Files in, documents out."""

from nlp.formats.archives import is_clutter
from nlp.formats.reading import read
from nlp.formats.sources import Source, unpack

__all__ = ["Source", "is_clutter", "read", "unpack"]

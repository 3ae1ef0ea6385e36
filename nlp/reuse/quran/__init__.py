"""Quotations of the Qur'an, found through a hashed index of Tanzil's text (tanzil.net, CC BY 3.0)."""

from nlp.reuse.quran.index import model
from nlp.reuse.quran.mask import quoted

__all__ = ["model", "quoted"]

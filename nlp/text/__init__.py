"""Words, their normal forms, and the way back from both to the unchanged text."""

from nlp.text.tokens import Span, Tokens, normalise, tokenise

__all__ = ["Span", "Tokens", "normalise", "tokenise"]

"""The network that tells numerals from words and from the letters of a diagram."""

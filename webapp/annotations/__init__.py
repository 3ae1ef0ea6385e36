"""Labels on ranges of text, from people and from runs, and their review."""

"""The chain of narrators: where it ends, whom it names, and where the next report begins."""

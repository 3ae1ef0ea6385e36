"""Hadith reports: isnad and matn, topics, parallels."""

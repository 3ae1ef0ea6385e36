"""Hadith: the site's library of the six books, and the collections of reports in projects."""

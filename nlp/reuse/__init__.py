"""Wording that a text has from elsewhere: from other texts, and from the Qur'an."""

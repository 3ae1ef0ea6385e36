"""Manuscripts: importing, describing, reading, correcting and searching them."""

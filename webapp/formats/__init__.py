"""Where the site departs from Django's formats for a language."""

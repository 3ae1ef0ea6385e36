"""The topics of reports: the built-in scheme, models, their training and their quality."""

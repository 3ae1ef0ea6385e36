"""The site and the `tahqiq` command."""

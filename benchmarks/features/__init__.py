"""Every feature through the page, the API, the command line and the library, on a small and a large input."""

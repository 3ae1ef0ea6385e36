"""The REST API. It holds no rules of its own: it calls the services that the pages call."""

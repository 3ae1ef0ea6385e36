"""Long work in a Celery worker. A job is a row, and the row is the truth; a message only says "look at this queue"."""

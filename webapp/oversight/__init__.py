"""What an admin sees of the site: its users, storage, queues and workers."""

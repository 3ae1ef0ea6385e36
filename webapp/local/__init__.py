"""Running the whole site on one machine: its folders, its private Postgres and its processes."""

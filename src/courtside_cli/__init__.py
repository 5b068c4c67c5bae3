"""The `courtside` command, and the way into each node."""

"""Activities that exist only for tests."""

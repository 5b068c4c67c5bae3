"""Applies the rules of the activity to committed events."""

"""Listens to each player's microphone for the words that the activity obeys."""

"""Keeps every host of a game on the clock of the one that runs physics."""

"""Plays the people and their devices, so that the real drivers run with no hardware."""

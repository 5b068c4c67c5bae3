"""Fuses the clouds of one player's cameras into a closed, coloured mesh."""

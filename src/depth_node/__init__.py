"""Turns the depth and colour images of one player into a cloud of that player alone."""

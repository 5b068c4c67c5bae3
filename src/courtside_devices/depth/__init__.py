"""Depth frames, from files and from the SwissRanger SR4000."""

"""Turns trackers, and the pointer in a window, into TF frames and Joy."""

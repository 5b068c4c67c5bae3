"""Merges what body trackers, files and cameras say of each player into one skeleton."""

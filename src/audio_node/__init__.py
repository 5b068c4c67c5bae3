"""Plays contacts where and when they happen, and speaks the calls."""

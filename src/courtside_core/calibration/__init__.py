"""Measures a rig by holding a tracked racquet still in a few places."""

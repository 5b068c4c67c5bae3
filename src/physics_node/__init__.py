"""Follows the racquets on TF, and alone decides what happened and in what order."""

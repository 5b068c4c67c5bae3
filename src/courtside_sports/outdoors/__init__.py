"""What the outdoor activities share: terrain, weather, courses, races and technique scores.

Their arena has x to the east and y to the north.
"""

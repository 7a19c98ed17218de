"""Geometry on numbers and arrays. It knows nothing of missiles or of the Space."""

"""Geometry on plain numbers. It knows nothing of missiles or of the Space."""

"""Finds the way through a level. It knows nothing of missiles: `routes` flies them along it."""

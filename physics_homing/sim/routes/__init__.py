"""Pathfinding: the level as a navigation mesh, the search through it, and flight along it."""

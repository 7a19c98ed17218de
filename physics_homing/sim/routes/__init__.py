"""Gives missiles routes from `pathfinding`, and steers them along those routes."""

"""Targets: their lives, their motion, their respawns, and the sprites that they follow."""

"""Saving and restoring a world, in memory and as bytes."""

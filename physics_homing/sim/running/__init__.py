"""Runs a step safely, and calls the game's callbacks."""

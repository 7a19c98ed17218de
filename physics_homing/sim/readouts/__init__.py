"""Answers and pictures of a world. Nothing here changes what a save holds."""

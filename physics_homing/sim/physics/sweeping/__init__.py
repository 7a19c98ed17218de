"""The shapes that can move: their sizes, their grids, and exact contact with a missile."""

"""How a missile flies: its aim point, its rule and assist, and its drive."""

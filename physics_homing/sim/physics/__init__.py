"""The code that touches the pymunk Space."""

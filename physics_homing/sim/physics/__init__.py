"""The only code that touches the pymunk Space."""

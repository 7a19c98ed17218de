"""Steering as functions of one missile's numbers. It knows nothing of pymunk or of the world."""

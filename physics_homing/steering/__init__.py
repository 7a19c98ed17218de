"""Steering as pure array functions: no pymunk, no state."""

"""Headless trials in the real World. The public face is `physics_homing.tuning`."""

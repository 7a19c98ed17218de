"""The window in which scenes are played and tuned. `physics-homing play` is its public face."""

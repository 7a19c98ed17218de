"""The simulation. `world` is its public face, and `step` orders the phases of a step."""

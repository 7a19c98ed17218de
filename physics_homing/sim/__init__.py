"""The simulation. `world.World` orders the phases of a step; each phase has its own module."""

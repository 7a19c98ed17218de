"""The simulation. `stepping` orders the phases of a step; each phase has its own module."""

"""Frozen, checked descriptions of missiles, targets and launchers."""

"""Launchers: when they fire, where they point, and what lies along their barrels."""

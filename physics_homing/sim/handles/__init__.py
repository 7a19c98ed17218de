"""The objects that a game holds. Each checks its arguments, and reads or changes one state."""

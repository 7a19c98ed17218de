"""The objects that a game holds. Each is an id and a way to read it."""

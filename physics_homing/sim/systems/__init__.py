"""The rules of the game, as functions over the state's tables."""

"""The collision handlers: the library's own, and how contacts reach the game's."""

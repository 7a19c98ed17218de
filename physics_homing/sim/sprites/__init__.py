"""All that concerns the game's sprites. `room.py` answers the questions that the core asks."""

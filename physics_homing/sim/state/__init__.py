"""The objects that hold a world's state. The functions that change them are elsewhere."""

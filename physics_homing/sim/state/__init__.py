"""The objects that hold a world's state. The functions that change them are elsewhere.

The large ones have `__slots__`. In plain Python, past 30 attributes an object gets a slow dict.
"""

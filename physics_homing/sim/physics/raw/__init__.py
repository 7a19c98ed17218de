"""The only code that uses pymunk's private names, its C library and its experimental batches."""

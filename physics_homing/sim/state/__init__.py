"""Plain data: everything that outlives a step. It holds ids, never a body or a handle."""

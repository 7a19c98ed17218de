"""Fires missiles, changes their spec or their course, and takes them out."""

"""Changing an entry after it was rolled."""

"""Builds the bundled spells. See docs/library.md."""

"""Builds the bundled spells. See docs/bundled-data.md."""

"""Builds the bundled monsters. See docs/bundled-data.md."""

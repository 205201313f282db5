"""Builds the bundled monsters. See docs/stat-blocks.md."""

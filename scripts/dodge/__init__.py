"""Builds the bundled creatures for `dodge`. See docs/library.md."""

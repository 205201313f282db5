"""Builds the bundled creatures for `dodge`. See docs/bundled-data.md."""

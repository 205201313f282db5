"""One adapter for each tool whose files can be imported."""

"""State and events as a person reads them. Nothing here knows the terminal."""

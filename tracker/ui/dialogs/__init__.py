"""Modal screens. `screen.open(dialog)` shows one, and it calls what it was given when the GM answers."""

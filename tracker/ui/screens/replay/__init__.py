"""Replay: the panes at any entry of a journal. It never rolls, and never writes to that journal."""

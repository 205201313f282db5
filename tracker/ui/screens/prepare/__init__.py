"""Preparing a fight: the start screen, the builder, the bestiary, the editor and pasting."""

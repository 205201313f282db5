"""Textual's widgets, fitted to users' text and to the theme."""

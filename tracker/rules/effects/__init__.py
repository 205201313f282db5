"""Conditions, effects and concentration."""

"""Serving the players' view to other machines."""

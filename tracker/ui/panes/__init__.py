"""Widgets on the Line API. Each draws what it is shown, and none needs a session."""

"""The panes. Each draws what it is given into a frame, and none needs a session."""

"""The fight screen. `table.py` has its keys."""

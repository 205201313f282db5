"""The fight screen. `keys.py` has its keys, and `screen.py` the action of each."""

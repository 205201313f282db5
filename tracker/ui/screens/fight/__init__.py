"""The fight screen. `keys.py` has its keys, and `actions.py` the action of each."""

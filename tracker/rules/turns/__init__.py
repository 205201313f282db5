"""The initiative order, turns, rests and the end of a fight."""

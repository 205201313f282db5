"""Exact odds: the rules' own verdicts and arithmetic, mapped over every way that the dice can fall."""

"""The d20 test, which attacks, saves and checks share."""

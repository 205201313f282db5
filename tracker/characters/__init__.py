"""Working a stat block out from classes, a species, feats and weapons, all of which are data files."""

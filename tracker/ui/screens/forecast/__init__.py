"""The forecast, of a fight from where it stands or of an encounter."""

"""Encounters, parties and rule sets as people write them."""

"""The players' page: following the fight in a browser, and playing a character from a phone."""

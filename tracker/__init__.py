"""A combat tracker for tabletop game masters, in the terminal."""

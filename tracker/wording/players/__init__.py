"""What the players may see of a fight, built from an allow-list."""

"""Our own creatures for Pathfinder."""

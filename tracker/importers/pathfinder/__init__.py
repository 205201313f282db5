"""Pathfinder's creatures and characters. Each source fills a `Block`, and `creatures` makes it run."""

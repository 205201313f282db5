"""What a creature bears, and whether it holds: the index of elements, the predicate, and triggers."""

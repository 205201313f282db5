"""What a fight is made of, as frozen structs, and `apply`, which knows no rules."""

"""What a fight is made of, as frozen structs, and `apply`, which knows no rules."""

from tracker.model import action as action  # first, because it and `element` import each other

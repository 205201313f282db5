"""Players' character sheets. Each format fills one `CharacterSheet`, which `convert` makes a stat block."""

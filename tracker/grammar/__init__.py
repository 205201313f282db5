"""Phrases that commands and hand-written files share: names, damage, durations and effects."""

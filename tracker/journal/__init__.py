"""The journal, which is the fight: its file, its lines, and its history in memory."""

"""Files: rule sets, encounters, parties, settings and the journal."""

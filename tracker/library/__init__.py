"""The bundled monsters and spells, and the reading of other tools' files."""

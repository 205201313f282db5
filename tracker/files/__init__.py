"""Reading hand-written files with exact errors, and writing files safely."""

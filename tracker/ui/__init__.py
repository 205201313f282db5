"""The Textual app. docs/architecture.md says what is where, and how to add a key, a dialog or a screen."""

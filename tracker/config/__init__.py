"""The user's folders, settings, themes and typed history."""

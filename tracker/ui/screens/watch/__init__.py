"""The players' screen."""

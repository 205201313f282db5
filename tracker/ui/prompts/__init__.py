"""Prompts that open in place on a view and take its keys until they close."""

"""Taking an action, paying for it and carrying out its steps."""

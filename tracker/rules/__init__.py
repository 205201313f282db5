"""The rules core: `resolve` turns a command into events. It is pure, and asks no rule set its name."""

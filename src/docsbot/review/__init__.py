"""Reviewing a change or a whole tree: `check`, `fix` and `audit`."""

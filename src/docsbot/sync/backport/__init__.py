"""Carrying a change to another branch, with the merge that sync uses."""

"""Carrying edits between copies of a page. `check` and `sync` share the comparison and the planner."""

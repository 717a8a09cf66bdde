"""The `/docsbot` commands that people give in comments."""

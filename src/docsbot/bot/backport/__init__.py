"""Backports on a forge: who asked for which branch, and the pull request for each."""

"""Changes that their target branch has left behind: their pages moved, or their edits are there already."""

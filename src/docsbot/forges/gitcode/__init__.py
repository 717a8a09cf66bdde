"""GitCode, also known as AtomGit."""

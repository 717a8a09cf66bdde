"""A throwaway repository, for the demo."""

import os
from pathlib import Path

from docsbot.git.repository import Repository


class ScratchRepository(Repository):
    def __init__(self, path: Path) -> None:
        # The user's own git settings could sign these commits, run hooks on them or convert their line endings.
        super().__init__(path, {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"})
        self.run("init", "--initial-branch=main")

    def commit_all(self, message: str) -> None:
        self.run("add", "--all")
        self.run("-c", "user.name=docsbot", "-c", "user.email=docsbot@example.invalid", "commit", "-m", message)

    def switch(self, branch: str, start: str = "HEAD") -> None:
        self.run("switch", "--force-create", branch, start)

    def diff(self, *arguments: str) -> list[str]:
        return self.run("diff", "--unified=0", *arguments).decode().splitlines()

"""All content reaches docsbot through git, so both forges share it and no API limit cuts a diff short."""

from docsbot.git.change import Change, FileChange
from docsbot.git.commit import Commit
from docsbot.git.repository import Repository
from docsbot.git.snapshot import Snapshot
from docsbot.git.worktree import Folder, WorkTree

__all__ = ["Change", "Commit", "FileChange", "Folder", "Repository", "Snapshot", "WorkTree"]

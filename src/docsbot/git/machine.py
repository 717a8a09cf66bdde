"""What this machine has: its git, a checkout's version, and what it can reach with no credentials."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from docsbot.git.repository import Repository

OLDEST_GIT = (2, 31)


def git_version(repository: Repository) -> tuple[int, int]:
    major, minor = map(int, re.findall(rb"\d+", repository.run("version"))[:2])
    return major, minor


def described_head(repository: Repository) -> str:
    """Names the commit that is checked out after the nearest tag, as `git describe` does."""
    return repository.run("describe", "--tags", "--always").decode().strip()


def default_hash() -> str:
    with TemporaryDirectory() as scratch:
        Repository(Path(scratch)).run("init", "--quiet", "--bare", "--template=", "new")
        return Repository(Path(scratch)).run("--git-dir=new", "rev-parse", "--show-object-format").decode().strip()


def reach_anonymously(url: str, timeout: float) -> None:
    """Raises GitError unless the repository can be read with no password and no key."""
    keyless = "ssh -o BatchMode=yes -o PubkeyAuthentication=no"
    environment = {"GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "", "GIT_SSH_COMMAND": keyless}
    arguments = ("-c", "credential.helper=", "ls-remote", "--", url, "HEAD")
    with TemporaryDirectory() as scratch:
        Repository(Path(scratch)).run(*arguments, environment=environment, timeout=timeout)

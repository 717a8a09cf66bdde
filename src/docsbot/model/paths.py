"""What a file's name says about it, and what a glob in the settings means."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

PAGE_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".adoc")
TEXT_SUFFIXES = (*PAGE_SUFFIXES, ".txt", ".html")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico", ".mp4", ".webm", ".pdf")


def is_text(path: str) -> bool:
    return path.lower().endswith(TEXT_SUFFIXES)


def is_protected(path: str) -> bool:
    """Whether a file steers docsbot or a forge. No glob in the settings makes it docs."""
    return path == ".docsbot.yml" or path.startswith((".github/", ".gitcode/"))


def matches(path: str, globs: Iterable[str]) -> bool:
    """Whether any glob matches the whole path. `*` crosses slashes."""
    return any(fnmatchcase(path, glob) for glob in globs)


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[")


def glob_prefix(glob: str) -> str:
    """What every path that matches begins with."""
    return re.split(r"[*?\[]", "/".join(part for part in glob.split("/") if part not in ("", ".")))[0]


def join(directory: str, name: str) -> str:
    return f"{directory}/{name}" if directory else name

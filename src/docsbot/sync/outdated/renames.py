"""Following a page to its new path, by its content and its name."""

import os
from functools import cached_property
from pathlib import PurePosixPath

from docsbot.git import Commit
from docsbot.model.paths import is_text
from docsbot.pages.pairing import likeness

# Pages made from one template are much alike, so under another name only a near copy counts.
_RENAMED = "--find-renames=80%"
_NAMESAKE_LIKENESS = 0.5


class RenameIndex:
    """The files that a later commit has and an earlier one lacks."""

    def __init__(self, before: Commit, after: Commit) -> None:
        self._before, self._after = before, after

    @cached_property
    def _origins(self) -> dict[str, str | None]:
        """For each, the file that git takes it for a rename of."""
        options = ("-r", "-z", "--name-status", _RENAMED, "--diff-filter=AR")
        output = self._after.repository.run("diff-tree", *options, self._before.id, self._after.id)
        fields = iter(os.fsdecode(output).split("\0")[:-1])
        origins = {}
        for status in fields:
            origin = next(fields) if status.startswith("R") else None
            origins[next(fields)] = origin
        return origins

    def successor(self, path: str) -> str | None:
        """What became of a page: a near copy of it, or a new file of its name that says much the same."""
        if renamed := next((new for new, origin in self._origins.items() if origin == path), None):
            return renamed
        stem = PurePosixPath(path).stem
        namesakes = [new for new in self._origins if stem in new and PurePosixPath(new).stem == stem and is_text(new)]
        text = self._before.text(path) if namesakes and is_text(path) else None
        scored = [(likeness(text, self._after.text(new) or ""), new) for new in namesakes if text]
        return max(scored)[1] if scored and max(scored)[0] >= _NAMESAKE_LIKENESS else None

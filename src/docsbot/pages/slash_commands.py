"""Finding `/docsbot` lines in what people write."""

import re
from collections.abc import Iterator

from docsbot.pages.markup import visible_text


def command_lines(text: str) -> Iterator[tuple[str, str]]:
    """The lower-case name and the arguments of each command that starts a line outside quotes, code and comments."""
    # A Chinese keyboard types a full-width space, and four spaces start a code block.
    for command in re.finditer(r"(?im)^ {0,3}/docsbot(?![^\s])(.*)", visible_text(text)):
        name, *arguments = command[1].replace("\0", " ").split(maxsplit=1) or [""]
        yield name.lower(), "".join(arguments).strip()


def split_reason(arguments: str) -> tuple[str, str]:
    """What stands before two hyphens, and the reason after them. Editors turn them into a dash."""
    names, *reason = re.split(r"(?:^|\s)(?:--|—+|\u2013)", arguments, maxsplit=1)
    return names, "".join(reason).strip()

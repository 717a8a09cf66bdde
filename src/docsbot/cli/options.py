"""The options that the local commands share, and what they open."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docsbot.git import Change, Repository
from docsbot.git.change import default_base
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import Tree, decode

MAX_INPUT_BYTES = 1_000_000

_BASE = Message(
    "Comparing with {base}. For another base, give --base.", "以 {base} 为基准比较。如需更换，请使用 --base。"
)


def add_repository_options(parser: ArgumentParser) -> None:
    parser.add_argument("--repo", type=Path, default=Path(), metavar="DIR", help="the repository (default: here)")
    parser.add_argument("--config", type=Path, metavar="FILE", help=f"settings to use instead of {SETTINGS_FILE}")


def add_change_options(parser: ArgumentParser, *, head: bool) -> None:
    """Commands that write to the work tree take no `--head`."""
    add_repository_options(parser)
    parser.add_argument("--base", metavar="REV", help="the target branch (default: the upstream's default branch)")
    if head:
        parser.add_argument("--head", metavar="REV", help="the end of the change (default: the work tree)")
    else:
        parser.set_defaults(head=None)


@contextmanager
def open_change(options: Namespace) -> Iterator[tuple[Change, Settings]]:
    with Repository.containing(options.repo) as repository:
        base = options.base or default_base(repository, options.head or "HEAD")
        change = Change(repository, base, options.head)
        # A branch that began before the project took up docsbot has no settings of its own.
        own = options.head is None and change.head.kind(SETTINGS_FILE)
        settings = read_settings(options, change.head if own else change.tip)
        if not options.base:
            print(_BASE.format(settings.language, base=base), file=sys.stderr)
        yield change, settings


def read_settings(options: Namespace, snapshot: Tree) -> Settings:
    if options.config:
        return load_settings(read_text(options.config), str(options.config))
    return load_settings(snapshot.text(SETTINGS_FILE))


def read_text(file: Path | None) -> str:
    if not file:
        return ""
    with file.open("rb") as stream:  # A pipe has no size to ask for.
        content = stream.read(MAX_INPUT_BYTES + 1)
    if len(content) > MAX_INPUT_BYTES:
        raise DocsbotError(f"{file} is larger than the limit of {MAX_INPUT_BYTES:,} bytes")
    return decode(content, str(file))

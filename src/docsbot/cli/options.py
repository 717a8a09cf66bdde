"""The options that the local commands share, and what they open."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docsbot.git import Change, Repository
from docsbot.git.change import default_base
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import Tree, decode


def add_repository_options(parser: ArgumentParser) -> None:
    parser.add_argument("--repo", type=Path, default=Path(), metavar="DIR", help="the repository (default: here)")
    parser.add_argument("--config", type=Path, metavar="FILE", help=f"settings to use instead of {SETTINGS_FILE}")


def add_change_options(parser: ArgumentParser, *, head: bool) -> None:
    """Commands that write to the work tree take no `--head`."""
    add_repository_options(parser)
    parser.add_argument("--base", metavar="REV", help="the target branch (default: the remote's default branch)")
    if head:
        parser.add_argument("--head", metavar="REV", help="the end of the change (default: the work tree)")
    else:
        parser.set_defaults(head=None)


@contextmanager
def open_change(options: Namespace) -> Iterator[tuple[Change, Settings]]:
    with Repository.containing(options.repo) as repository:
        change = Change(repository, options.base or default_base(repository), options.head)
        # A branch that began before the project took up docsbot has no settings of its own.
        own = options.head is None and change.head.kind(SETTINGS_FILE)
        yield change, read_settings(options, change.head if own else change.tip)


def read_settings(options: Namespace, snapshot: Tree) -> Settings:
    if options.config:
        return load_settings(read_text(options.config), str(options.config))
    return load_settings(snapshot.text(SETTINGS_FILE))


def read_text(file: Path | None) -> str:
    return decode(file.read_bytes(), str(file)) if file else ""

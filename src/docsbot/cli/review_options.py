"""The options that widen a local review, which `check` and `fix` share."""

from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager
from pathlib import Path

from docsbot.cli.options import open_change
from docsbot.git import Change, Folder, Repository
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import Settings
from docsbot.review.context import ReviewInputs


def add_review_options(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="review every page, and not only the change")
    parser.add_argument("--source", type=Path, metavar="DIR", help="the source of the package that the pages describe")


def open_reviewed(options: Namespace) -> AbstractContextManager[tuple[Change, Settings]]:
    if options.all and not options.base:
        options.base = options.head or "HEAD"  # The whole tree needs no target branch.
    return open_change(options)


def review_inputs(options: Namespace) -> ReviewInputs:
    if options.source and not options.source.is_dir():
        raise DocsbotError(f"--source: {options.source} is not a directory")
    source = Folder(Repository(options.source.resolve())) if options.source else None
    return ReviewInputs(source=source, all_pages=options.all)

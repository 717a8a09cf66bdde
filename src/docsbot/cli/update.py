"""Write what test results prove into the support pages of the work tree. Support is never withdrawn."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from docsbot.cli.evidence_options import read_run
from docsbot.cli.options import add_repository_options, read_settings
from docsbot.git import Repository, WorkTree
from docsbot.render.update import render_update
from docsbot.render.writes import changed_lines
from docsbot.review.update import plan_update


def add_arguments(parser: ArgumentParser) -> None:
    add_repository_options(parser)
    parser.add_argument(
        "--junit",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help="test results, as XML or a zip of it",
    )
    parser.add_argument("--dry-run", action="store_true", help="show the edits and write nothing")


def run(options: Namespace) -> int:
    runs = list(map(read_run, options.junit))
    with Repository.containing(options.repo) as repository:
        tree = WorkTree(repository)
        settings = read_settings(options, tree)
        update = plan_update(tree, settings, runs)
        if options.dry_run:
            print(*changed_lines(update.patch, tree), sep="")
        else:
            tree.write(update.patch.files)
    print(render_update(update, settings.language, written=not options.dry_run))
    return int(update.needs_a_person)

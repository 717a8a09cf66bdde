"""Carry the docs edits of a commit or a range into the work tree, which holds another branch."""

from argparse import ArgumentParser, Namespace

from docsbot.cli.options import add_repository_options, read_settings
from docsbot.git import Change, Repository, WorkTree
from docsbot.git.worktree import CheckedOutCommit
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import SETTINGS_FILE
from docsbot.render.backport import render_backport
from docsbot.render.writes import changed_lines
from docsbot.review.backport import backport


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("commits", metavar="COMMIT|BASE..HEAD", help="one commit, or all that HEAD has and BASE lacks")
    add_repository_options(parser)
    parser.add_argument("--dry-run", action="store_true", help="show the edits and write nothing")


def run(options: Namespace) -> int:
    with Repository.containing(options.repo) as repository:
        change, tree = _open_range(repository, options.commits), WorkTree(repository)
        # A release branch may be older than the project's settings.
        settings = read_settings(options, tree if tree.kind(SETTINGS_FILE) else change.head)
        result = backport(change, tree, CheckedOutCommit(repository, "HEAD"), settings)
        if options.dry_run:
            print(*changed_lines(result.patch, tree), sep="")
        else:
            tree.write(result.patch.files)
        print(render_backport(result, change, settings.language, written=not options.dry_run))
    return int(bool(result.patch.declined))


def _open_range(repository: Repository, commits: str) -> Change:
    """A merge commit stands for all that it brought to its first parent."""
    base, dots, head = commits.replace("...", "..").partition("..")
    if not dots:
        head = repository.commit_id(commits)
        if not repository.find_commit(base := f"{head}^"):
            raise DocsbotError(f"{commits} has no parent in this clone; if it is shallow, run `git fetch --unshallow`")
    change = Change(repository, base or "HEAD", head or "HEAD")
    if change.base.id == repository.commit_id(head or "HEAD"):
        raise DocsbotError(f"{commits} holds no commits; the older end comes first")
    # What is written must be as a checkout has it, also behind a filter such as Git LFS.
    change.base, change.head = (CheckedOutCommit(repository, end) for end in (change.base.id, head or "HEAD"))
    return change

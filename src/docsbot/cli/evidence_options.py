"""The options through which evidence reaches a local check."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docsbot.evidence.inputs import Evidence, Run
from docsbot.git import Commit, Folder, Repository, Snapshot
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import Settings


def add_evidence_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--junit", type=Path, action="append", default=[], metavar="FILE", help="test results, as XML or a zip of it"
    )
    add_matchers_option(parser)
    parser.add_argument("--matchers-rev", metavar="REV", help="read that revision instead of the checked-out files")


def add_matchers_option(parser: ArgumentParser) -> None:
    parser.add_argument("--matchers", type=Path, metavar="DIR", help="a checkout of the converter behind mapping pages")


@contextmanager
def read_evidence(options: Namespace, settings: Settings) -> Iterator[Evidence]:
    runs = tuple(map(read_run, options.junit))
    with open_matchers(options.matchers, options.matchers_rev) as matchers:
        yield Evidence(runs=runs, matchers=matchers)


def read_run(file: Path) -> Run:
    from docsbot.evidence.junit import MAX_BYTES, read_results  # The XML and zip libraries are slow to load.

    with file.open("rb") as stream:
        return Run(file.name, read_results(stream.read(MAX_BYTES + 1), str(file)))


@contextmanager
def open_matchers(directory: Path | None, revision: str | None = None) -> Iterator[Snapshot | None]:
    if directory is None:
        if revision:
            raise DocsbotError("--matchers-rev needs --matchers, the repository that has that revision")
        yield None
    elif not directory.is_dir():
        raise DocsbotError(f"--matchers: {directory} is not a directory")
    else:
        with Repository(directory.resolve()) as repository:
            yield Commit(repository, revision) if revision else Folder(repository)

"""Test a change's claims on the installed framework, write JUnit XML, and print a summary to paste."""

import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from docsbot.cli.evidence_options import add_matchers_option, open_matchers
from docsbot.cli.options import add_change_options, open_change, read_settings
from docsbot.git import Commit, Repository, WorkTree
from docsbot.model.errors import DocsbotError
from docsbot.pages.vocabulary import Vocabulary
from docsbot.projects.paddle.mapping_claims import find_mapping_claims
from docsbot.projects.pytorch.output import junit_xml, summary
from docsbot.projects.pytorch.session import Session
from docsbot.site.change import VersionedChange
from docsbot.site.entry_changes import changed_pages
from docsbot.site.tree import VersionedTree


def add_arguments(parser: ArgumentParser) -> None:
    add_change_options(parser, head=True)
    parser.add_argument("--all", action="store_true", help="probe every entry of the installed version")
    parser.add_argument("--device", metavar="NAME", help="such as npu:0 (default: a configured device, else cpu)")
    add_matchers_option(parser)
    parser.add_argument("--junit", type=Path, required=True, metavar="FILE", help="where to write the results")


def run(options: Namespace) -> int:
    if options.device and not re.fullmatch(r"[a-z]+(:\d+)?", options.device):
        raise DocsbotError(f"--device {options.device!r} is not a device such as cpu, npu or npu:1")
    # Better to find out now than after a long run.
    options.junit.parent.mkdir(parents=True, exist_ok=True)
    if options.junit.is_dir():
        raise DocsbotError(f"--junit: {options.junit} is a directory")
    session = _probe_version(options) if options.all else _probe_change(options)
    options.junit.write_bytes(junit_xml(session.results, session.platform))
    if session.results:
        print(*summary(session.results, session.platform, only_failures=options.all), sep="\n")
    for advice in session.advice():
        print(advice)
    return int(any(result.outcome == "failed" for result in session.results))


def _probe_version(options: Namespace) -> Session:
    with Repository.containing(options.repo) as repository:
        head = Commit(repository, options.head) if options.head else WorkTree(repository)
        trusted = Commit(repository, options.base) if options.base and options.head else head
        settings = read_settings(options, trusted)
        session = Session(settings, options.device, _show_progress)
        session.probe_version(VersionedTree(head, settings, Vocabulary(settings.support)))
    return session


def _probe_change(options: Namespace) -> Session:
    with open_change(options) as (change, settings), open_matchers(options.matchers) as matchers:
        session = Session(settings, options.device, _show_progress)
        if mapping_claims := find_mapping_claims(change, settings):
            if matchers is None:
                raise DocsbotError(
                    "this change has mapping pages; give a checkout of the converter with --matchers DIR"
                )
            session.run_matcher_tests([claim.api for claim in mapping_claims], matchers)
        session.probe_change(changed_pages(VersionedChange(change, settings)))
    return session


def _show_progress(done: int, total: int, current: str) -> None:
    """One line that rewrites itself on a terminal, and about twenty lines in a log."""
    line = f"probing {done + 1}/{total} {current!a:.70}".replace("'", "") if done < total else ""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
    elif line and done % max(1, total // 20) == 0:
        print(line, file=sys.stderr, flush=True)

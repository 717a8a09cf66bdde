"""Compare whole versions, and list the differences that look like mistakes first."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from docsbot.cli.evidence_options import read_run
from docsbot.cli.options import add_repository_options, read_settings
from docsbot.git import Commit, Repository, WorkTree
from docsbot.git.web import provenance
from docsbot.model.errors import DocsbotError
from docsbot.render.audit import audit_csv, audit_json, audit_text
from docsbot.render.audit_page import audit_html
from docsbot.render.drift import drift_text
from docsbot.review.audit import Audit, audit
from docsbot.review.audit.differences import LIKELY
from docsbot.review.drift import find_drift


def add_arguments(parser: ArgumentParser) -> None:
    add_repository_options(parser)
    parser.add_argument("--head", metavar="REV", help="the commit to audit (default: the work tree)")
    parser.add_argument("--against", metavar="REV", help="list the entries on which this branch and REV disagree")
    parser.add_argument("--format", choices=("text", "json", "csv", "html"), default="text")
    parser.add_argument(
        "--junit", type=Path, action="append", default=[], metavar="FILE", help="results to mark in the matrix"
    )
    parser.add_argument(
        "--source-url",
        metavar="URL",
        help="where the HTML page links to, with {path} and {line} (default: the file on the forge of `origin`)",
    )


def run(options: Namespace) -> int:
    if options.source_url and "{path}" not in options.source_url:
        raise DocsbotError("--source-url needs {path} in it")
    if options.against and (options.format == "html" or options.junit):
        raise DocsbotError("--against takes neither --format html nor --junit")
    runs = [read_run(file) for file in options.junit]
    with Repository.containing(options.repo) as repository:
        snapshot = Commit(repository, options.head) if options.head else WorkTree(repository)
        settings = read_settings(options, snapshot)
        drift = options.against and find_drift(snapshot, Commit(repository, options.against), options.against, settings)
        result = Audit(settings.language, [], drift.differences) if drift else audit(snapshot, settings, runs)
        if options.format == "html":
            source = provenance(repository, options.head)
            print(audit_html(result, settings, replace(source, line_url=options.source_url or source.line_url)))
        elif options.format == "csv":
            sys.stdout.buffer.write(audit_csv(result).encode(errors="replace"))
        elif options.format == "json":
            print(audit_json(result))
        else:
            print(drift_text(drift, settings.language) if drift else audit_text(result))
    return int(any(difference.likelihood >= LIKELY for difference in result.differences))

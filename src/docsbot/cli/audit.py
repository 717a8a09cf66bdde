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
from docsbot.review.audit import audit
from docsbot.review.audit.differences import LIKELY


def add_arguments(parser: ArgumentParser) -> None:
    add_repository_options(parser)
    parser.add_argument("--head", metavar="REV", help="the commit to audit (default: the work tree)")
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
    runs = [read_run(file) for file in options.junit]
    with Repository.containing(options.repo) as repository:
        snapshot = Commit(repository, options.head) if options.head else WorkTree(repository)
        settings = read_settings(options, snapshot)
        result = audit(snapshot, settings, runs)
        if options.format == "html":
            source = provenance(repository, options.head)
            print(audit_html(result, settings, replace(source, line_url=options.source_url or source.line_url)))
        elif options.format == "csv":
            sys.stdout.buffer.write(audit_csv(result).encode(errors="replace"))
        else:
            print(audit_json(result) if options.format == "json" else audit_text(result))
    return int(any(difference.likelihood >= LIKELY for difference in result.differences))

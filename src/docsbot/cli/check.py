"""Review the change from the merge base to --head, or to the work tree. Never uses the network."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from docsbot.cli.evidence_options import add_evidence_options, read_evidence
from docsbot.cli.options import add_change_options, read_text
from docsbot.cli.review_options import add_review_options, open_reviewed, review_inputs
from docsbot.model.report import Report
from docsbot.render.annotations import render_annotations
from docsbot.render.comment import render_comment
from docsbot.render.json import render_json
from docsbot.render.terminal import render_terminal, wants_colour
from docsbot.review.check import check

_FORMATS: dict[str, Callable[[Report], str]] = {
    "text": lambda report: render_terminal(report, colour=wants_colour()),
    "json": render_json,
    "markdown": render_comment,
    "github": render_annotations,
}


def add_arguments(parser: ArgumentParser) -> None:
    add_change_options(parser, head=True)
    add_review_options(parser)
    add_evidence_options(parser)
    parser.add_argument("--description", type=Path, metavar="FILE", help="the pull request's description")
    parser.add_argument("--pr", type=int, metavar="N", help="the pull request's number, for preview links")
    parser.add_argument("--format", choices=_FORMATS, default="text")


def run(options: Namespace) -> int:
    with open_reviewed(options) as (change, settings), read_evidence(options, settings) as evidence:
        inputs = replace(
            review_inputs(options),
            description=read_text(options.description),
            evidence=lambda _: evidence,
            pull_request=options.pr,
        )
        report = check(change, settings, inputs)
    print(_FORMATS[options.format](report))
    return int(report.failed)

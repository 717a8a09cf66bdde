"""Review the change from the merge base to --head, or to the work tree. Never uses the network."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from docsbot.cli.evidence_options import add_evidence_options, read_evidence
from docsbot.cli.options import add_change_options, open_change, read_text
from docsbot.model.report import Report
from docsbot.review.check import check


def add_arguments(parser: ArgumentParser) -> None:
    add_change_options(parser, head=True)
    add_evidence_options(parser)
    parser.add_argument("--description", type=Path, metavar="FILE", help="the pull request's description")
    parser.add_argument("--pr", type=int, metavar="N", help="the pull request's number, for preview links")
    parser.add_argument("--format", choices=("text", "json", "markdown", "github"), default="text")


def run(options: Namespace) -> int:
    with open_change(options) as (change, settings), read_evidence(options, settings) as evidence:
        description = read_text(options.description)
        report = check(change, settings, description=description, evidence=evidence, pull_request=options.pr)
    print(_rendered(report, options.format))
    return int(report.failed)


def _rendered(report: Report, output_format: str) -> str:
    if output_format == "json":
        from docsbot.render.json import render_json

        return render_json(report)
    if output_format == "markdown":
        from docsbot.render.comment import render_comment

        return render_comment(report)
    if output_format == "github":
        from docsbot.render.annotations import render_annotations

        return render_annotations(report)
    from docsbot.render.terminal import render_terminal, wants_colour

    return render_terminal(report, colour=wants_colour())

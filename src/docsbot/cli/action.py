"""Bring the pull request of this GitHub or GitCode Actions event up to date."""

import os
from argparse import ArgumentParser, Namespace

from docsbot.bot.review import ReviewOutcome, update_pull_request
from docsbot.cli.forge_options import add_to_job_summary
from docsbot.cli.review import add_update_options, describe, update_options
from docsbot.forges import pull_requests_of_event
from docsbot.render.annotations import render_annotations
from docsbot.render.comment import render_comment

JOB_SUMMARY_BYTES = 500_000


def add_arguments(parser: ArgumentParser) -> None:
    add_update_options(parser)
    parser.add_argument(
        "--exit-zero-if-posted",
        action="store_true",
        help="let the job pass when the pull request's status already shows the errors",
    )


def run(options: Namespace) -> int:
    forge, numbers = pull_requests_of_event(os.environ)
    if not numbers:
        print("This event is not about the current head of an open pull request.")
    failed = False
    for number in numbers:
        outcome = update_pull_request(forge, number, update_options(options))
        print(describe(outcome, dry_run=options.dry_run))
        if outcome.forbidden:
            _show_in_job(outcome)
        posted = outcome.settings.bot.status and not (outcome.forbidden or options.dry_run)
        failed |= outcome.failed and not (posted and options.exit_zero_if_posted)
    return int(failed)


def _show_in_job(outcome: ReviewOutcome) -> None:
    """A fork's `pull_request` job has a token that can only read."""
    print(f"The token is not allowed to {' or '.join(outcome.forbidden)}, so the report is in this job's summary.")
    if not (outcome.report and outcome.report.pages):
        return
    print(render_annotations(outcome.report))
    add_to_job_summary(render_comment(outcome.report, limit=JOB_SUMMARY_BYTES))

"""Bring the pull request of this GitHub or GitCode Actions event up to date."""

import os
from argparse import ArgumentParser, Namespace

from docsbot.bot.review import ReviewOutcome, update_pull_request
from docsbot.bot.unreviewed import review_unreviewed
from docsbot.cli.forge_options import add_to_job_summary
from docsbot.cli.review import add_update_options, describe, update_options
from docsbot.forges import ci_job
from docsbot.forges.protocol import Forge
from docsbot.model.errors import DocsbotError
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
    parser.add_argument(
        "--unreviewed",
        action="store_true",
        help="review the open pull requests whose heads have no verdict, as a scheduled run does",
    )
    parser.add_argument(
        "--max-idle-days",
        type=int,
        metavar="DAYS",
        help="in such a run, leave out those that have been idle for longer",
    )


def run(options: Namespace) -> int:
    if (options.max_idle_days or 0) < 0:
        raise DocsbotError("--max-idle-days cannot be negative")
    job = ci_job(os.environ)
    if options.unreviewed or job.is_scheduled:
        return _review_unreviewed(job.forge, options)
    if job.numbers is None:
        raise DocsbotError("this event names no pull request; set DOCSBOT_PULL_REQUEST to its number")
    if not job.numbers:
        print("This event is not about an open pull request.")
    failed = False
    for number in job.numbers:
        outcome = update_pull_request(job.forge, number, update_options(options))
        print(describe(outcome, dry_run=options.dry_run))
        if outcome.forbidden:
            _show_in_job(outcome)
            # Elsewhere it is a mistake in the set-up, which no green job should hide.
            if not job.may_be_read_only:
                raise _refusal(outcome)
        posted = outcome.settings.bot.status and not (outcome.forbidden or options.dry_run)
        failed |= outcome.failed and not (posted and options.exit_zero_if_posted)
    return int(failed)


def _review_unreviewed(forge: Forge, options: Namespace) -> int:
    """A verdict belongs to its pull request, so only a failure to give one fails the job."""
    count, failures = 0, 0
    for pull, outcome in review_unreviewed(forge, update_options(options), options.max_idle_days):
        count += 1
        if isinstance(outcome, DocsbotError):
            failures += 1
            print(f"{pull.url} could not be checked: {outcome}")
            continue
        print(describe(outcome, dry_run=options.dry_run))
        if outcome.forbidden:
            raise _refusal(outcome)
    if failures:
        raise DocsbotError(f"{failures} of {count} pull requests could not be checked")
    print(f"Pull requests reviewed: {count}.")
    return 0


def _refusal(outcome: ReviewOutcome) -> DocsbotError:
    return DocsbotError(f"the token is not allowed to {' or '.join(outcome.forbidden)}; `docsbot doctor` tells more")


def _show_in_job(outcome: ReviewOutcome) -> None:
    """A fork's `pull_request` job has a token that can only read."""
    print(f"The token is not allowed to {' or '.join(outcome.forbidden)}, so the report is in this job's summary.")
    if not (outcome.report and outcome.report.pages):
        return
    print(render_annotations(outcome.report))
    add_to_job_summary(render_comment(outcome.report, limit=JOB_SUMMARY_BYTES))

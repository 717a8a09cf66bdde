"""Bring one pull request up to date: its summary comment, suggestions and status, and the answers to its commands."""

import os
import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from docsbot.bot.results import Handover
from docsbot.bot.review import Options, ReviewOutcome, update_pull_request
from docsbot.cli.evidence_options import read_run
from docsbot.cli.forge_options import add_config_option, add_dry_run_option, git_cache, given_settings
from docsbot.forges import locate
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import quote


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="PR_URL")
    parser.add_argument("--junit", type=Path, action="append", default=[], metavar="FILE", help="results to hand over")
    parser.add_argument("--tested", metavar="SHA", help="the full id of the commit that those tests ran on")
    add_config_option(parser)
    add_update_options(parser)


def add_update_options(parser: ArgumentParser) -> None:
    add_dry_run_option(parser)
    parser.add_argument("--no-commands", action="store_true", help="leave /docsbot commands to another job")


def update_options(options: Namespace) -> Options:
    return Options(cache=git_cache(), commands=not options.no_commands, dry_run=options.dry_run)


def run(options: Namespace) -> int:
    handover = _handover(options.junit, options.tested)
    settings = given_settings(options)
    forge, number = locate(options.url, os.environ)
    if number is None:
        raise DocsbotError("that is a repository's address; give a pull request's")
    outcome = update_pull_request(forge, number, replace(update_options(options), handover=handover, settings=settings))
    print(describe(outcome, dry_run=options.dry_run))
    if outcome.forbidden:
        raise DocsbotError(f"the token is not allowed to {' or '.join(outcome.forbidden)}")
    if handover and handover.tested != outcome.pull.head_sha:
        print(f"The results were not used: they are for {handover.tested}, and the head is {outcome.pull.head_sha}.")
        return 1
    return int(outcome.failed)


def describe(outcome: ReviewOutcome, *, dry_run: bool) -> str:
    pull, status = outcome.pull, outcome.status
    verdict = f"{status.state}: {status.description}" if status else f"not checked, as it is {pull.state}"
    lines = [f"{pull.url} at {pull.head_sha[:12]}: {verdict}"]
    lines += [f"{'Would' if dry_run else 'Done:'} {what}." for what in outcome.writes] or ["Nothing to write."]
    if dry_run:
        lines += [f"\n{outcome.summary}"] if outcome.summary else []
        for comment in outcome.inline:
            lines.append(f"\n{quote(comment.path)}, line {comment.line}:{comment.body.partition('-->')[2]}")
    return "\n".join(lines)


def _handover(files: list[Path], tested: str | None) -> Handover | None:
    if not (files or tested):
        return None
    if not (files and tested):
        raise DocsbotError("--junit and --tested go together: results count only for the commit that they ran on")
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", tested := tested.strip().lower()):
        raise DocsbotError("--tested takes a commit's full id, as `git rev-parse HEAD` prints it")
    return Handover(tested, tuple(map(read_run, files)))

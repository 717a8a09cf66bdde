"""Sort a repository's open docs pull requests by whose turn it is, say why some are stuck, and remind authors."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from docsbot.bot.triage.run import triage_repository
from docsbot.cli.forge_options import (
    add_config_option,
    add_dry_run_option,
    add_to_job_summary,
    git_cache,
    given_settings,
)
from docsbot.forges import locate
from docsbot.model.digest import Digest
from docsbot.model.errors import DocsbotError
from docsbot.render.digest import digest_markdown, digest_text
from docsbot.render.json import json_text

FORMATS: dict[str, Callable[[Digest], str]] = {"text": digest_text, "markdown": digest_markdown, "json": json_text}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="REPO_URL")
    add_dry_run_option(parser)
    parser.add_argument("--format", choices=FORMATS, default="text")
    add_config_option(parser)


def run(options: Namespace) -> int:
    settings = given_settings(options)
    forge, number = locate(options.url, os.environ)
    if number is not None:
        raise DocsbotError("that is a pull request's address; give the repository's")
    digest = triage_repository(forge, git_cache(), dry_run=options.dry_run, settings=settings)
    print(FORMATS[options.format](digest))
    add_to_job_summary(digest_markdown(digest))
    return int(bool(digest.problems))

"""What the commands that reach a forge share: their options, and their surroundings in a CI job."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from docsbot.cli.options import read_text
from docsbot.model.settings import Settings
from docsbot.model.settings.loading import load_settings


def add_dry_run_option(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="print what would be done, and write nothing")


def add_config_option(parser: ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="settings to use instead of the repository's")


def given_settings(options: Namespace) -> Settings | None:
    return load_settings(read_text(options.config), str(options.config)) if options.config else None


def git_cache() -> Path | None:
    data = os.environ.get("DOCSBOT_DATA_DIR")
    return Path(data, "git") if data else None


def add_to_job_summary(markdown: str) -> None:
    """Outside a CI job, nothing."""
    if file := os.environ.get("ATOMGIT_STEP_SUMMARY") or os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(file).open("a", encoding="utf-8") as summary:
            print(markdown, file=summary)

"""Say what would keep the bot from working on a pull request, with the remedy. Nothing is written."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from docsbot.bot.doctor import diagnose
from docsbot.cli.forge_options import add_config_option, add_to_job_summary, given_settings
from docsbot.cli.options import read_text
from docsbot.forges import locate
from docsbot.model.diagnosis import Diagnosis
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import SETTINGS_FILE
from docsbot.model.settings.loading import load_settings
from docsbot.projects.pytorch.doctor import check_device
from docsbot.render.doctor import doctor_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", nargs="?", metavar="PR_URL", help="an open pull request, best of all from a fork")
    parser.add_argument("--device", help="also check the probe's assumptions on this device, such as npu")
    add_config_option(parser)


def run(options: Namespace) -> int:
    settings, found = given_settings(options), list[Diagnosis]()
    if options.url:
        forge, number = locate(options.url, os.environ)
        if number is None:
            raise DocsbotError("that is a repository's address; give a pull request's")
        found, settings = diagnose(forge, number, os.environ, settings)
    elif not options.device:
        raise DocsbotError("give a pull request's address, or --device")
    if settings is None:
        settings = load_settings(read_text(file) if (file := Path(SETTINGS_FILE)).exists() else None)
    if options.device:
        found += check_device(options.device, settings)
    lines = doctor_lines(found, settings.language)
    print("\n".join(lines))
    add_to_job_summary("\n\n".join(lines))
    return int(any(diagnosis.state == "problem" for diagnosis in found))

"""Receive GitHub's and GitCode's webhooks, and keep the pull requests of DOCSBOT_REPOS up to date."""

import os
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from docsbot.model.errors import DocsbotError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8080, metavar="N", help="0 for any free one (default: %(default)s)")
    parser.epilog = "It needs DOCSBOT_WEBHOOK_SECRET, DOCSBOT_REPOS, and GITHUB_TOKEN or GITCODE_TOKEN."


def run(options: Namespace) -> int:
    if os.name != "posix":
        raise DocsbotError("the server runs on Linux and macOS; on Windows, use WSL or a container")
    if not all(map(find_spec, ("dbos", "flask", "waitress"))):
        raise DocsbotError("serve needs the server extra; in docsbot's checkout, run `pip install '.[server]'`")
    from docsbot.server.service import serve

    serve(options.host, options.port, os.environ)

"""The command line. Each command is a module with `add_arguments` and `run`, imported only when it is run."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from docsbot.model.errors import DocsbotError

COMMANDS = {
    "check": "review a change; never uses the network",
    "sync": "write the edits that other versions lack into the work tree",
    "backport": "carry a commit's docs edits into the work tree, which holds another branch",
    "fix": "apply the review's suggestions to the work tree",
    "rules": "list the rules",
    "probe": "test a change's support claims on the installed framework",
    "update": "write what test results prove into the support pages",
    "audit": "compare whole versions",
    "review": "bring one pull request up to date",
    "action": "do the same for the pull request of this CI event",
    "triage": "sort open docs pull requests by whose turn it is",
    "doctor": "say what would keep the bot from working on a pull request; writes nothing",
    "serve": "receive webhooks",
    "init": "set docsbot up in a repository",
    "demo": "take a tour on a bundled example",
}
COULD_NOT_RUN = 2
# Asking the terminal for its width would import shutil and three compression libraries on every run.
_FORMATTER = partial(argparse.HelpFormatter, width=100)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Reports hold Chinese and file names, whatever the locale can spell.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    _collect_garbage_rarely()
    words = list(sys.argv[1:] if argv is None else argv)
    name = words[0] if words and words[0] in COMMANDS else _overview().parse_args(words).command
    try:
        command = import_module(f"docsbot.cli.{name}")
        parser = argparse.ArgumentParser(
            prog=f"docsbot {name}", description=command.__doc__, formatter_class=_FORMATTER
        )
        command.add_arguments(parser)
        status: int = command.run(parser.parse_args(words[1:]))
    except BrokenPipeError:
        sys.stdout = None  # Otherwise Python complains again when it flushes at exit.
        return COULD_NOT_RUN
    except (DocsbotError, OSError) as error:
        print(f"docsbot: {error}", file=sys.stderr)
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("DOCSBOT_DEBUG"):
            raise
        # Python's own status for this is 1, which would read as a review that found errors.
        print(
            f"docsbot: internal error ({type(error).__name__}); please report it, with DOCSBOT_DEBUG=1 set",
            file=sys.stderr,
        )
        return COULD_NOT_RUN
    return status


def _collect_garbage_rarely() -> None:
    """Pages become many small objects and no cycles, so looking for garbage among them finds none."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _overview() -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(prog="docsbot", description="Reviews documentation pull requests.")
    parser.add_argument("--version", action="version", version=f"docsbot {version('docsbot')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser

"""Python processes that run a framework, kept away from the checkout under review."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO

from docsbot.model.settings import SECRET_VARIABLES


@contextlib.contextmanager
def python_process(
    *arguments: str, directory: Path, log: IO[bytes], environment: Mapping[str, str | None], piped: bool = False
) -> Iterator["subprocess.Popen[bytes]"]:
    """The process ends with the block, and so does all that it started. None in `environment` unsets a variable."""
    variables = {**os.environ, **environment, **dict.fromkeys(SECRET_VARIABLES)}
    process = subprocess.Popen(
        # With -P, a folder named `torch` in the working directory is not imported.
        [sys.executable, "-P", *arguments],
        cwd=directory,
        env={name: value for name, value in variables.items() if value is not None},
        stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
        stdout=subprocess.PIPE if piped else log,
        stderr=log,
        bufsize=0,
        start_new_session=True,
    )
    with process:
        try:
            yield process
        finally:
            if sys.platform != "win32":
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()


def last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2][:200]

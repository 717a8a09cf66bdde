"""Timing whole processes, and making repositories to time them on."""

import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.helpers.repos import Repo
from tests.helpers.support import SETTINGS, at, path, row, section, sections, table

DOCSBOT = Path(sys.executable).with_name("docsbot")

# A child's peak memory starts at its parent's, so a small process in between does the measuring.
_MEASURE = """
import os, sys, time
started = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - started, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds * 1000:,.0f} ms, {self.megabytes:.0f} MB"


def measure(command, directory, runs=5, before=lambda: None, statuses=(0, 1)):
    """The median time and the peak memory. A slow command runs fewer times."""
    samples = []
    while len(samples) < runs and sum(seconds for seconds, _ in samples) < 20:
        before()
        output = subprocess.check_output([sys.executable, "-ISc", _MEASURE, *command], cwd=directory)
        seconds, peak, status = output.split()
        if int(status) not in statuses:
            sys.exit(f"{' '.join(map(str, command[:2]))} exited with {int(status)} in {directory}")
        samples.append((float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10)))
    return Timing(statistics.median(seconds for seconds, _ in samples), max(peak for _, peak in samples))


def page(number, entries, layout, edit):
    """`edit` is None, "one" for a flip to supported, or "all" for new wording in every entry."""
    made = []
    for index in range(entries):
        name, flipped = f"torch.module{number}.function{index}", edit == "one" and index == entries // 2
        notes = ("`input`仅" if edit == "all" else "") + "支持fp16，fp32" + "，int64" * (index % 3 == 0)
        supported = flipped or (index % 9 and index != entries // 2)
        if layout == "table":
            made.append(row(name, "是" if supported else "否", notes))
        else:
            made.append(section(name, "✔✔✘" if supported else "✘✘✘", notes))
    return table(*made) if layout == "table" else sections(*made)


def generate(directory, *, versions=5, pages=60, entries=55, layout="sections", changed=1, edit="one", mirrored=True):
    """A repository with the branches `main` and `change`. Each version has an API of its own on every page."""
    labels = [f"2.{minor}.0" for minor in range(versions)]

    def files(in_versions, count, how):
        return {
            path(label, f"page{number}.md"): at(label, page(number, entries, layout, how)).replace(
                "function0", f"only{label[2:-2]}"
            )
            for label in in_versions
            for number in range(count)
        }

    repo = Repo(directory)
    repo.propose(
        {".docsbot.yml": SETTINGS} | files(labels, pages, None),
        files(labels if mirrored else labels[-1:], changed, edit),
    )
    return repo

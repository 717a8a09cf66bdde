"""The server's resident memory as deliveries come, in bursts for pull requests that were just pushed to.

Exits with 1 if it grows by the limit or more after the first quarter of them.
"""

import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.webhook import PAGES, ROWS, page
from tests.helpers.serving import Service
from tests.standins import STAND_INS
from tests.standins.project import SETTINGS
from tests.standins.webhooks import hook_for

PULLS = 5
BURST = 100
LIMIT_MIB = 5


def resident_mib(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 2**10


def readings(server, forge, deliveries):
    """The number of deliveries so far and the memory, after each eighth of them."""
    pulls = [forge.open_pull(dict.fromkeys(PAGES, page(0)), author=f"author{index}") for index in range(PULLS)]
    for burst in range(1, deliveries // BURST + 1):
        for pull in pulls:
            pull.push(dict.fromkeys(PAGES, page((burst * PULLS + pull.number) % ROWS)))
        for index in range(BURST):
            server.deliver(hook_for(pulls[index % PULLS]))
        server.settle()
        forge.traffic.clear()
        if burst * BURST % (deliveries // 8) == 0:
            yield burst * BURST, resident_mib(server.process)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--deliveries", type=int, default=8000, choices=(800, 1600, 4000, 8000, 16000))
    deliveries, memory = parser.parse_args().deliveries, {}
    with TemporaryDirectory() as directory, STAND_INS["github"](Path(directory, "forge")) as forge:
        forge.commit({".docsbot.yml": SETTINGS, **dict.fromkeys(PAGES, page())})
        with Service(Path(directory, "server"), forge) as server:
            for count, memory[count] in readings(server.start().settle(), forge, deliveries):
                reviews = server.log.count(" s)\n") + server.log.count(" into it)\n")
                print(f"{count:6,} deliveries, {reviews:5,} jobs: {memory[count]:.1f} MiB", flush=True)
    growth = memory[deliveries] - memory[deliveries // 4]
    print(f"{growth:+.1f} MiB from {deliveries // 4:,} to {deliveries:,}; the limit is {LIMIT_MIB}")
    sys.exit(growth >= LIMIT_MIB)


if __name__ == "__main__":
    main()

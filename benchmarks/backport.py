"""`docsbot backport` beside a small `check`, as whole processes in one run.

With no arguments it uses a generated repository. With --cases it uses real backports: a git bundle or repository with
the tags `CASE/base`, `CASE/head` and `CASE/target` for each.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from benchmarks.timing import DOCSBOT, generate, measure
from tests.helpers.repos import Repo


def time_backport(repo, base, head, target):
    def restore():
        repo.git("checkout", "-qf", "--detach", target)
        repo.git("clean", "-qfd")

    return measure([DOCSBOT, "backport", f"{base}..{head}"], repo.path, 3, restore).seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, metavar="BUNDLE")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        repo = small = generate(Path(directory, "small"), layout="table", entries=40)
        cases = [("main", "change", "main")]
        if options.cases:
            repo = Repo(Path(directory, "cases"))
            repo.git("fetch", "-q", options.cases.resolve(), "refs/tags/*:refs/tags/*")
            names = [tag.removesuffix("/target") for tag in repo.git("tag", "--list", "*/target").split()]
            cases = [(f"{name}/base", f"{name}/head", f"{name}/target") for name in names]
        checks, backports = [], []
        # Taking turns lets both feel the same load.
        for case in cases:
            checks.append(measure([DOCSBOT, "check", "--base", "main", "--head", "change"], small.path, 3).seconds)
            backports.append(time_backport(repo, *case))
    check, backport = statistics.median(checks), statistics.median(backports)
    print(
        f"backport, median of {len(cases)}: {backport * 1000:.0f} ms, slowest {max(backports) * 1000:.0f} ms; "
        f"small check {check * 1000:.0f} ms; {backport / check:.1f}x"
    )


if __name__ == "__main__":
    main()

"""How time and memory grow with ten times the input, on ordinary pages and on ones that make diffs quadratic."""

import tempfile
from pathlib import Path

from benchmarks.timing import DOCSBOT, generate, measure
from tests.helpers.repos import Repo
from tests.helpers.support import NEWEST, OLDEST, SETTINGS, copies, row, table

COMMANDS = {
    "check": ["check", "--base", "main"],
    "sync": ["sync", "--base", "main", "--dry-run"],
    "audit": ["audit"],
}


def drifted(write):
    """`write(size, mark)` is a page. The newest copy is edited all over, and the oldest has its own edits."""

    def make(directory, size):
        repo = Repo(directory)
        base = {".docsbot.yml": SETTINGS} | copies(write(size, "base")) | copies(write(size, "own"), OLDEST)
        repo.propose(base, copies(write(size, "new"), NEWEST))
        return repo

    return make


def marked(count, mark, line):
    step = {"base": count + 1, "own": 11, "new": 7}[mark]
    return [line(index, mark if index % step == step - 1 else "") for index in range(count)]


SHAPES = {
    "pages": (lambda at, n: generate(at, pages=n, mirrored=False), 30),
    "entries in a page": (lambda at, n: generate(at, pages=1, entries=n, edit="all", mirrored=False), 500),
    "versions": (lambda at, n: generate(at, versions=n, pages=4, changed=4), 5),
    "changed files": (lambda at, n: generate(at, pages=200, entries=20, changed=n, mirrored=False), 20),
    "edited pages": (lambda at, n: generate(at, pages=n, entries=5, changed=n, mirrored=False), 300),
    "rows with one name": (
        drifted(lambda n, mark: table(*marked(n, mark, lambda _, m: row("torch.abs", notes=m)))),
        1000,
    ),
    "renamed rows": (drifted(lambda n, mark: table(*(row(f"torch.{mark}.f{index}") for index in range(n)))), 1000),
    "inserted rows": (
        drifted(lambda n, mark: table(*(row(f"torch.f{index}{mark * (index % 2)}") for index in range(n)))),
        1000,
    ),
    "identical lines": (drifted(lambda n, mark: "\n".join(marked(n, mark, lambda _, m: f"the same line {m}"))), 2000),
    "near-identical lines": (
        drifted(lambda n, mark: "\n".join(marked(n, mark, lambda i, m: f"option {i} is {m} here"))),
        2000,
    ),
    "rewritten lines": (
        drifted(
            lambda n, mark: "\n".join(
                f"{mark} v1.{index}{mark}" if index % 2 else f"kept {index}" for index in range(n)
            )
        ),
        2000,
    ),
    "words in a line": (drifted(lambda n, mark: " ".join(marked(n, mark, lambda i, m: f"w{i}{m}"))), 10_000),
    "marks in a cell": (drifted(lambda n, mark: table(row("torch.abs", notes="[(`<a \\&支持fp" * n + mark))), 10_000),
    "notes in a cell": (
        drifted(lambda n, mark: table(row("torch.abs", notes="<br>".join(marked(n, mark, lambda i, m: f"n{i}{m}"))))),
        1000,
    ),
}


def main():
    for title, (make, size) in SHAPES.items():
        with tempfile.TemporaryDirectory() as scratch:
            repos = [make(Path(scratch, str(n)), n) for n in (size, size * 10)]
            for name, arguments in COMMANDS.items():
                small, large = (measure([DOCSBOT, *arguments], repo.path, runs=3) for repo in repos)
                growth = f"time x{large.seconds / small.seconds:.1f}, memory x{large.megabytes / small.megabytes:.1f}"
                print(f"{name}, {size:,} → {size * 10:,} {title}: {small} → {large}; {growth}", flush=True)


if __name__ == "__main__":
    main()

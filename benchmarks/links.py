"""`docsbot check` on a change that breaks a link, beside one offline run of lychee over the same pages.

With no arguments it uses a generated Docusaurus site. With --repo it uses a clone of that one. It needs `lychee` on
PATH, which conda-forge and Homebrew have.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.peers import cloned, compare
from benchmarks.timing import DOCSBOT, measure
from tests.helpers.repos import Repo

CHECK = [DOCSBOT, "check", "--base", "main", "--head", "change"]
PAGES = 200
VERSIONS = [f"1.{minor}" for minor in range(15)]


def page(number):
    sections = (
        f"## Step {step} of task {number}\n\n{'Some words about it. ' * 30}\n\n"
        f"See [the next task](./task{(number + step) % PAGES}.md#step-1-of-task-{(number + step) % PAGES}).\n\n"
        for step in range(1, 8)
    )
    return f"# Task {number}\n\n{''.join(sections)}"


def generated(directory, change):
    folders = ["docs", *(f"versioned_docs/version-{version}" for version in VERSIONS)]
    base = {f"{folder}/task{number}.md": page(number) for folder in folders for number in range(PAGES)}
    base |= {".docsbot.yml": "extends: docusaurus\n", "versions.json": json.dumps(VERSIONS[::-1])}
    repo = Repo(directory)
    repo.propose(base | {"docusaurus.config.js": "module.exports = {url: 'https://docs.example.org'};\n"}, change)
    return repo


def time_links(title, repo, lychee):
    report = subprocess.run([*CHECK, "--format", "json"], cwd=repo.path, capture_output=True, text=True)
    if not any(finding["rule"].startswith("links/") for finding in json.loads(report.stdout)["findings"]):
        sys.exit(f"{title}: docsbot finds no broken link in this change")
    pages = len(repo.git("ls-files", "*.md", "*.mdx").splitlines())
    command = [
        lychee,
        "--offline",
        "--include-fragments",
        "--no-progress",
        "--root-dir",
        repo.path,
        "**/*.md",
        "**/*.mdx",
    ]
    # lychee's status for dead links is 2.
    theirs = measure(command, repo.path, runs=9, statuses=(0, 2))
    compare(f"check, {title}, {pages:,} pages", measure(CHECK, repo.path, runs=15), "lychee", theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repo", type=Path)
    parser.add_argument("--base", default="HEAD~1")
    parser.add_argument("--head", default="HEAD")
    options = parser.parse_args()
    lychee = shutil.which("lychee") or sys.exit("lychee is not on PATH")
    changes = {
        "a new dead link": {"docs/task7.md": page(7) + "See [more](./none.md).\n"},
        "a reworded heading": {"docs/task7.md": page(7).replace("## Step 1", "## First step")},
        "a deleted page": {"docs/task7.md": None},
    }
    with tempfile.TemporaryDirectory() as scratch:
        if options.repo:
            return time_links(options.head, cloned(scratch, options.repo.resolve(), options.base, options.head), lychee)
        for title, change in changes.items():
            time_links(title, generated(Path(scratch, title), change), lychee)
    return None


if __name__ == "__main__":
    main()

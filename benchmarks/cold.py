"""A CI job from an empty environment to its verdict: docsbot as its workflows run it, beside Danger JS.

Both start with their interpreter at hand and with empty package caches, and read one pull request from the GitHub
stand-in. docsbot posts its comment. Danger gets a shallow checkout, and only prints. It is installed in two ways: by
name, as in a repository that is no Node project, and from a lock file.
With no arguments the site is generated; with --repo it has that repository's files. Either way it gets 40 MB of images.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
import time
from argparse import ArgumentParser
from base64 import b64encode
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.peers import PACKAGES
from benchmarks.timing import generate
from docsbot.git import Change, Repository
from tests.standins import STAND_INS

TOP = Path(__file__).parent.parent
DANGER = PACKAGES[0]
IMAGES, IMAGE_BYTES = 400, 100_000
COLUMNS = ("install, s", "the rest, s", "in all, s", "CPU, s", "installed, MB", "from git, MB", "fetches")


def start_site(forge, source, base, head):
    """Commits the site, and returns the files of its change."""
    images = {f"docs/images/{number}.png": random.Random(number).randbytes(IMAGE_BYTES) for number in range(IMAGES)}
    with Repository.containing(source) as repository:
        change = Change(repository, base, head)
        forge.commit({path: change.base.read(path) for path in change.base.files()} | images)
        changed = {file.path: change.head.read(file.path) for file in change.files}
    # A forge keeps its objects packed, and sends them as they are.
    forge.store.git(forge.repository, "repack", "-adq")
    return changed


class Job:
    def __init__(self, directory, forge):
        self.directory, self.forge, self.seconds, self.cpu = directory, forge, [], 0
        caches = {
            name: str(directory / "cache" / name) for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "npm_config_cache")
        }
        self.environment = {**os.environ, **forge.environment, **caches}
        self.environment.pop("DOCSBOT_DATA_DIR", None)
        forge.traffic.clear()

    def run(self, *command, accept=(0,)):
        done = subprocess.run(command, cwd=self.directory, env=self.environment, capture_output=True, text=True)
        if done.returncode not in accept:
            sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    @contextmanager
    def step(self):
        began, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        yield
        self.seconds.append(time.perf_counter() - began)
        self.cpu += sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu

    def figures(self, installed):
        return (
            *self.seconds,
            sum(self.seconds),
            self.cpu,
            installed / 1e6,
            self.forge.downloaded / 1e6,
            self.forge.fetches,
        )


def size_of(directory):
    return sum(file.lstat().st_size for file in directory.rglob("*"))


def run_docsbot(job, pull):
    python = job.directory / "python"
    job.run(sys.executable, "-m", "venv", python)
    job.environment |= {"PATH": f"{python}/bin{os.pathsep}{os.environ['PATH']}", "DOCSBOT_SOURCE": str(TOP)}
    before = size_of(python)
    with job.step():
        job.run("bash", TOP / "src/docsbot/forges/install.sh")
    installed = size_of(python) - before
    with job.step():
        job.run(python / "bin/docsbot", "review", pull.url, accept=(0, 1))
    if not pull.status:
        sys.exit("docsbot gave no verdict")
    return job.figures(installed)


def run_danger(job, pull, package, *install):
    shutil.copytree(package, job.directory / "tools")
    with job.step():
        job.run("npm", *install, "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", "tools")
    header = "http.extraHeader=Authorization: Basic " + b64encode(f"user:{job.forge.token}".encode()).decode()
    refs = ("main:base", f"{job.forge.head_ref.format(pull.number)}:change")
    with job.step():
        job.run("git", "init", "--quiet")
        job.run("git", "-c", header, "fetch", "--quiet", "--depth=2", f"{job.forge.repository_url}.git", *refs)
        job.run("git", "checkout", "--quiet", "change")
        shutil.copy(TOP / "benchmarks/dangerfile.js", job.directory)
        said = job.run("tools/node_modules/.bin/danger", "local", "--base", "base", "--dangerfile", "dangerfile.js")
    if "Looked at" not in said:
        sys.exit(f"Danger gave no verdict:\n{said}")
    return job.figures(size_of(job.directory / "tools"))


def packages(directory):
    """One with no dependencies, and one that has Danger in its lock file."""
    empty, locked = directory / "empty", directory / "locked"
    for package in (empty, locked):
        package.mkdir()
        (package / "package.json").write_text('{"name": "tools"}')
    subprocess.run(["npm", "install", "--silent", "--package-lock-only", DANGER], cwd=locked, check=True)
    return empty, locked


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--repo", type=Path)
    parser.add_argument("--base", default="main")
    parser.add_argument("--head", default="change")
    parser.add_argument("--runs", type=int, default=3)
    options, samples = parser.parse_args(), defaultdict(list)
    with TemporaryDirectory() as scratch, STAND_INS["github"](Path(scratch, "forge")) as forge:
        source = options.repo or generate(Path(scratch, "site"), pages=500, entries=10).path
        changed = start_site(forge, source, options.base, options.head)
        empty, locked = packages(Path(scratch))
        jobs = {
            "docsbot": run_docsbot,
            "Danger, npm install": lambda job, pull: run_danger(job, pull, empty, "install", DANGER),
            "Danger, npm ci": lambda job, pull: run_danger(job, pull, locked, "ci"),
        }
        for _ in range(max(1, options.runs)):
            pull = forge.open_pull(changed)
            for name, run in jobs.items():
                with TemporaryDirectory() as directory:
                    samples[name].append(run(Job(Path(directory), forge), pull))
        forge.traffic.clear()
        forge.docsbot("review", forge.open_pull({"tools/build.py": "pass\n"}).url, DOCSBOT_DATA_DIR="")
        code_alone = forge.downloaded
    print(f"{'medians':16}{'docsbot':>8}{''.join(f'{name:>22}' for name in list(samples)[1:])}")
    for index, column in enumerate(COLUMNS):
        ours, *theirs = (median(sample[index] for sample in runs) for runs in samples.values())
        print(f"{column:16}{ours:8.2f}{''.join(f'{each:14.2f}{each / ours:7.1f}x' for each in theirs)}")
    print(f"For a change to code alone, docsbot downloads {code_alone / 1e6:.2f} MB.")


if __name__ == "__main__":
    main()

"""A project whose releases live on branches, in a repository or on a stand-in."""

SETTINGS = "docs: ['docs/*']\n"
INSTALL, UPGRADE = "docs/install.md", "docs/upgrade.md"


def guide(title, **steps):
    """A page of six steps. `step2="..."` rewords one, and None drops it."""
    usual = {f"step{n}": f"Step {n} of the {title.lower()} guide fetches part {n}." for n in range(1, 7)}
    return f"# {title}\n\n" + "\n".join(f"{text}\n" for text in (usual | steps).values() if text)


PAGES = {INSTALL: guide("Install"), UPGRADE: guide("Upgrade")}
EDITS = {INSTALL: guide("Install", step2="Step 2 of the install guide checks part 2.")} | {
    UPGRADE: guide("Upgrade", step4="Step 4 of the upgrade guide checks part 4.")
}
OWN_WORDS = {UPGRADE: guide("Upgrade", step4="Step 4 of the upgrade guide skips part 4.")}


def start_branches(forge, more_settings=""):
    """`release-1` can take both of EDITS, and `release-2` only the first."""
    start = forge.commit({".docsbot.yml": SETTINGS + more_settings, "src/main.py": "", **PAGES})
    forge.commit({"src/main.py": "old = 1\n"}, "release-1", onto=start)
    forge.commit(OWN_WORDS, "release-2", onto=start)
    return start


def backports(forge):
    """The bot's pull requests by their target branch, which must each have only one."""
    opened = [pull for pull in forge.pulls.values() if pull.author == forge.bot]
    assert len({pull.base for pull in opened}) == len(opened)
    return {pull.base: pull for pull in opened}


def backport(repo, base, head, target, *arguments, settings=SETTINGS):
    """Commit `head` on main, and carry it to a branch on which `target` was committed instead."""
    repo.commit({".docsbot.yml": settings, **base}, "Start the docs")
    repo.git("branch", "release")
    repo.commit(head)
    repo.git("checkout", "-q", "release")
    repo.commit(target, "Go another way")
    return repo.docsbot("backport", "main", *arguments)


def written(repo):
    """The content of each file that differs from the last commit, or None if it is gone."""
    repo.git("add", "-A")
    paths = repo.git("diff", "--cached", "--name-only", "--no-renames", "-z").split("\0")[:-1]
    repo.git("reset", "-q")
    return {path: repo.read(path) if (repo.path / path).exists() else None for path in paths}

"""Two versions of a small site, and pages for them."""

from docsbot.git import Change, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.review.proof import find_harm
from docsbot.review.runner import sync_blocker
from docsbot.site.change import Copy
from docsbot.site.versions import Version
from docsbot.sync.carry import carry_edits
from docsbot.sync.plan import plan_sync
from tests.helpers.support import (
    NEWEST,
    OLDEST,
    changed_by_sync,
    copies,
    found,
    parse,
    path,
    propose,
    section,
    sections,
    sync,
)

ABS, BMM, CAT = "torch.abs", "torch.bmm", "torch.cat"


OLD, NEW = "docs/2.9/a.md", "docs/2.10/a.md"


def propose_site(repo, base, head):
    repo.propose({".docsbot.yml": "versions:\n  dirs: [docs/*]\n", **base}, head)


def propose_prose(repo, older, newer, edited):
    propose_site(repo, {OLD: older, NEW: newer}, {NEW: edited})


def propose_support(repo, older, newer, edited):
    propose(repo, {**copies(older, OLDEST), **copies(newer, NEWEST)}, edited)


def copy_of(number, old, new):
    page, before = f"docs/2.{number}/a.md", parse(old)
    return Copy(
        Version(f"docs/2.{number}", f"2.{number}", (2, number)),
        page,
        page,
        before,
        before if new == old else parse(new),
    )


def carried(old, new, target):
    """The target's text with the edit, without a repository. Raises DeclinedError where sync would decline."""
    return carry_edits(copy_of(10, old, new), copy_of(9, target, target)).new.text


def planned(repo, settings="versions: {dirs: [docs/v*]}", **options):
    """The patch that `docsbot sync` would write, without a process of its own."""
    with Repository(repo.path) as repository:
        return plan_sync(Change(repository, "main"), load_settings(settings), sync_blocker, find_harm, **options)


def assert_writes_nothing(repo, *arguments):
    sync(repo, *arguments)
    assert repo.git("diff") == ""
    assert changed_by_sync(repo) == []


def around(middle=""):
    return f"# Title\n\nAn introduction.\n\n{middle}The last words.\n"


def noted(notes):
    return sections(section(ABS, notes=notes))


def assert_printed_waiver_works(repo, tmp_path):
    lines = [
        part
        for finding in repo.check()["findings"]
        for part in finding["message"].split("`")
        if part.startswith("/docsbot skip")
    ]
    (waiver := tmp_path / "description").write_text("\n".join(lines))
    assert found(repo.check("--description", waiver)) == []


TWINS = "# Scalers\n\n## Kafka\n\n- port: {}\n{}\n## Redis\n\n- port: {}\n{}"


BUILD, TEST, SHIP = (f"## {name}\n\nHow to {name.lower()} it.\n\n" for name in ("Build", "Test", "Ship"))


def indexed(*pages):
    return {
        path(version, "PyTorch-index.md"): "".join(f"- [{page}]({page})\n" for page in pages)
        for version in (OLDEST, NEWEST)
    }

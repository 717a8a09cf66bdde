"""Two versions of a small site, and pages for them."""

from tests.helpers.support import NEWEST, OLDEST, changed_by_sync, copies, found, path, propose, section, sections, sync

ABS, BMM, CAT = "torch.abs", "torch.bmm", "torch.cat"


OLD, NEW = "docs/2.9/a.md", "docs/2.10/a.md"


def propose_site(repo, base, head):
    repo.propose({".docsbot.yml": "versions:\n  dirs: [docs/*]\n", **base}, head)


def propose_prose(repo, older, newer, edited):
    propose_site(repo, {OLD: older, NEW: newer}, {NEW: edited})


def propose_support(repo, older, newer, edited):
    propose(repo, {**copies(older, OLDEST), **copies(newer, NEWEST)}, edited)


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

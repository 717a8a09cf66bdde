"""A number is renumbered only where the settings or the existing copies show that it is the docs' own version."""

import pytest

from tests.helpers.sites import planned

V1, V2 = "docs/v1.0/a.md", "docs/v2.0/a.md"
SETTINGS = "versions: {dirs: [docs/v*]}\nsite: {url: https://own.example}"
DECLINED = None
OWN_LINK, OWN_NAME = "Get https://example.org/tool/v{0}/a.zip first.", "This page describes Tool {0} in full."
CASES = {
    "licence": ("", "See https://www.apache.org/licenses/LICENSE-2.0 for it.", "LICENSE-2.0"),
    "protocol": ("", "It speaks HTTP/2.0 and OAuth 2.0.", "HTTP/2.0 and OAuth 2.0"),
    "protocol beside evidence": (OWN_LINK, "It speaks HTTP/2.0.", "HTTP/2.0"),
    "another site's path": ("", "See https://example.net/oauth2/v2.0/token.", DECLINED),
    "the same in every copy": ("Use https://example.net/v2.0/a.", "Or https://example.net/v2.0/b.", "net/v2.0/b"),
    "another site's docs": ("", "See https://example.net/docs/v2.0/a.", DECLINED),
    "an interface's path": ("", "Call `api/v2.0/users` for it.", DECLINED),
    "a folder of images": ("", "It is {{ 'images/v2.0/a.png' }} here.", "images/v1.0/a.png"),
    "the site's own address": ("", "See https://own.example/v2.0/a.", "own.example/v1.0/a"),
    "a branch": ("", "Check out release-2.0 now.", DECLINED),
    "the version's directory": ("", "See [it](/docs/v2.0/b) and [it](../v2.0/c).", "/docs/v1.0/b) and [it](../v1.0/c"),
    "an address that varies": (OWN_LINK, "Or https://example.org/tool/v2.0/b.zip then.", "tool/v1.0/b.zip"),
    "both in one line": (OWN_LINK, "https://example.org/tool/v2.0/b.zip has HTTP/2.0", "v1.0/b.zip has HTTP/2.0"),
    "prose that varies": (OWN_NAME, "Here Tool 2.0 is installed.", "Here Tool 1.0 is"),
    "Chinese prose": ("本文介绍工具{0}版本。", "请安装工具2.0版本。", "请安装工具1.0版本"),
    "a statement": ("What is new in {0}", "The gate was added in 2.0.", "added in 2.0"),
    "a statement with the name": (OWN_NAME, "It works since Tool 2.0.", DECLINED),
    "a Chinese statement": ("本文介绍工具{0}版本。", "自工具2.0版本起支持。", DECLINED),
    "two releases": (OWN_NAME, "Tool 2.0 reads the files of 1.5.", DECLINED),
    "a patch release": (OWN_NAME, "Take Tool 2.0.7 here.", DECLINED),
    "a patch release that the copies have": (
        "Run get --version {0}.{1} once.",
        "Or up --version 2.0.4 too.",
        "1.0.9 too",
    ),
}


@pytest.mark.parametrize("elsewhere", [False, True], ids=["same page", "another page"])
@pytest.mark.parametrize("case", CASES)
def test_what_the_copies_show_decides(repo, case, elsewhere):
    existing, line, expected = CASES[case]
    shown = {V1: existing.format("1.0", 9), V2: existing.format("2.0", 4)}
    base = {page: f"# A\n\n{text * (not elsewhere)}\n\nThe end.\n" for page, text in shown.items()}
    base |= {page.replace("a.md", "b.md"): f"{text * elsewhere}\n" for page, text in shown.items()}
    repo.propose(base, {V2: f"{base[V2]}\n{line}\n"})
    patch = planned(repo, SETTINGS)
    assert bool(patch.declined) == (expected is DECLINED)
    if expected:
        assert expected in patch.files[V1].decode()
        assert any("renumbered" in each.render("en") for each in patch.cautions) == ("1.0" in expected)
        repo.commit(patch.files)
        assert planned(repo) == type(patch)()


def test_an_edit_beside_the_targets_own_number_keeps_it(repo):
    page = "Get https://example.org/v{}/a.zip {}.\n".format
    repo.propose({V1: page("1.0", "frist"), V2: page("2.0", "frist")}, {V2: page("2.0", "first")})
    patch = planned(repo)
    assert (patch.files, patch.cautions) == ({V1: page("1.0", "first").encode()}, ())


def test_a_single_number_is_the_docs_own_only_on_evidence_too(repo):
    page = "Read https://example.org/v{}/a.\n".format
    repo.propose(
        {"docs/v1/a.md": page(1), "docs/v2/a.md": page(2)}, {"docs/v2/a.md": page(2) + "Or https://example.org/v2/b.\n"}
    )
    assert planned(repo).files["docs/v1/a.md"].endswith(b"example.org/v1/b.\n")
    repo.write({"docs/v2/a.md": page(2) + "Call https://api.example.net/v2/users.\n"})
    assert not planned(repo).files


def test_two_patch_releases_are_not_mixed_into_a_third(repo):
    repo.propose({V1: "Use lib 4.8.1 here.\n", V2: "Use lib 4.7.1 here.\n"}, {V2: "Use lib 4.7.2 here.\n"})
    assert not planned(repo).files


def test_a_new_file_is_not_renamed_without_evidence(repo):
    repo.propose({V1: "A.\n", V2: "A.\n"}, {"docs/v2.0/oauth-2.0.md": "# OAuth\n"})
    patch = planned(repo)
    assert (patch.files, len(patch.declined)) == ({}, 1)

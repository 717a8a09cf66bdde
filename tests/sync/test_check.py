import pytest

from tests.helpers.support import (
    MIDDLE,
    NEWEST,
    OLDEST,
    SETTINGS,
    VERSIONS,
    copies,
    found,
    member,
    path,
    propose,
    row,
    section,
    sections,
    table,
)

ABS, ADD = row("torch.abs", "否"), row("torch.add", notes="支持fp16")
PAGE = table(ABS, ADD)
FLIPPED = table(row("torch.abs"), ADD)
GROWN = table(ABS, row("torch.acos"), ADD)


def described(repo, tmp_path, description):
    (tmp_path / "description").write_text(description)
    return repo.check("--description", tmp_path / "description")


def test_a_missed_edit_is_an_error_that_names_each_lagging_page(repo):
    propose(repo, PAGE, FLIPPED)
    findings = [finding for finding in repo.check()["findings"] if finding["rule"] == "mirror/missing"]
    assert [(f["severity"], f["api"], f["path"], f["line"], f["target"]) for f in findings] == [
        ("error", "torch.abs", path(NEWEST), 7, path(version)) for version in (OLDEST, MIDDLE)
    ]
    assert repo.docsbot("check", "--base", "main").returncode == 1


@pytest.mark.parametrize(
    ("base", "head"),
    [
        (PAGE, copies(FLIPPED)),
        (copies(FLIPPED) | copies(PAGE, OLDEST), copies(FLIPPED, OLDEST)),
        (copies(GROWN) | copies(PAGE, OLDEST), copies(GROWN, OLDEST)),
        (PAGE, PAGE.replace("|否|", "| 否 |") + "\n\n"),
        (PAGE, copies(PAGE.replace("\n", "\r\n"), NEWEST)),
        (copies(table(ADD)) | copies(PAGE, NEWEST), FLIPPED),
        (copies("# Index\n", page="index.md") | copies(PAGE, NEWEST), FLIPPED),
        (PAGE, PAGE.replace("generated/torch.abs.html", "torch.html#abs")),
        (PAGE, table(ADD, ABS)),
        (
            copies(PAGE) | copies(table(ABS, row("torch.add", "否")), OLDEST),
            copies(FLIPPED) | copies(table(row("torch.abs"), row("torch.add", "否")), OLDEST),
        ),
        (sections(section("torch.abs")), sections(section("torch.abs")).replace("✔", "&#10004;")),
    ],
    ids=[
        "mirrored",
        "catch-up",
        "catch-up entry",
        "spacing",
        "line endings",
        "no such API",
        "no such page",
        "address",
        "order",
        "old drift",
        "entities",
    ],
)
def test_the_mirror_check_stays_quiet(repo, base, head):
    propose(repo, base, head)
    assert found(repo.check()) == []


def test_frozen_versions_are_neither_demanded_nor_obeyed(repo):
    head = copies(FLIPPED, (MIDDLE, NEWEST)) | copies(GROWN, OLDEST)
    propose(repo, PAGE, head, SETTINGS + "  frozen: [pytorch_2-7-1]\n")
    report = repo.check()
    assert found(report) == []
    assert report["remarks"] == ["Edits to `2.7.1` are not checked: frozen in the settings."]


@pytest.mark.parametrize(
    ("right", "wrong", "api", "excerpt"),
    [
        (
            table(ABS, row("torch.add", notes="支持fp16，fp32")),
            ("fp32", "fp3"),
            "torch.add",
            "`支持fp16，fp3` in `2.9.0`",
        ),
        (
            GROWN,
            ("acos.html)|是", "acos.html)|否"),
            "torch.acos",
            "reads `否` in `2.9.0` but `是` in `2.7.1`, `2.10.0`",
        ),
        (table(ABS, row("torch.arccos"), ADD), ("torch.arccos", "torch.arcos"), "torch.arcos", "but `torch.arccos`"),
    ],
)
def test_the_copy_that_differs_is_the_one_blamed(repo, right, wrong, api, excerpt):
    propose(repo, PAGE, copies(right) | copies(right.replace(*wrong), MIDDLE))
    (finding,) = [finding for finding in repo.check()["findings"] if finding["rule"].startswith("mirror/")]
    assert (finding["rule"], finding["severity"], finding["path"]) == ("mirror/differs", "error", path(MIDDLE))
    assert finding["api"] == api
    assert excerpt in finding["message"]


def test_a_new_entry_asks_and_prints_a_waiver_that_works(repo, tmp_path):
    propose(repo, PAGE, GROWN)
    report = repo.check()
    assert found(report) == [("mirror/new-entry", "warning", "torch.acos")]
    waiver = "/docsbot skip-versions 2.7.1 2.9.0 torch.acos"
    assert f"`{waiver}`" in report["findings"][0]["message"]
    waived = described(repo, tmp_path, f"Adds one API.\r\n{waiver} -- new in 2.10\r\n")
    assert found(waived) == []
    assert waived["waivers"] == [{"versions": ["2.7.1", "2.9.0"], "apis": ["torch.acos"], "reason": "new in 2.10"}]


def test_a_new_page_asks_and_can_be_waived_by_name(repo, tmp_path):
    propose(repo, PAGE, copies(table(row("torch.fft.fft")), NEWEST, "fft.md"))
    assert found(repo.check()) == [("mirror/page", "warning", None)]
    assert found(described(repo, tmp_path, "/docsbot skip-versions v2.7，2.9 fft.md")) == []


@pytest.mark.parametrize(
    ("description", "lagging"),
    [
        ("/docsbot skip-versions 2.7.1", [MIDDLE]),
        ("/docsbot skip-versions 2.7.1 torch.add", [OLDEST, MIDDLE]),
        ("/docsbot skip-versions 2.1", [OLDEST, MIDDLE]),
        ("> /docsbot skip-versions 2.7.1\n```\n/docsbot skip-versions 2.9\n```", [OLDEST, MIDDLE]),
        ("<!--\n/docsbot skip-versions 2.7.1\n-->", [OLDEST, MIDDLE]),
    ],
)
def test_a_waiver_covers_only_what_it_names(repo, tmp_path, description, lagging):
    propose(repo, PAGE, FLIPPED)
    report = described(repo, tmp_path, description)
    assert [finding["target"] for finding in report["findings"] if finding["target"]] == list(map(path, lagging))


def test_a_waiver_for_no_version_says_so(repo, tmp_path):
    propose(repo, PAGE, FLIPPED)
    assert "waiver for `3.0` does nothing" in described(repo, tmp_path, "/docsbot skip-versions 3.0")["remarks"][0]


def test_statuses_are_compared_across_layouts_and_names(repo):
    old = sections(section("torch.nn.modules.flatten.Flatten", "✘✘✘"))
    base = copies(old) | copies(table(row("torch.nn.Flatten", "否")), OLDEST)
    propose(repo, base, copies(old.replace("✘", "✔"), (MIDDLE, NEWEST)))
    assert [finding["target"] for finding in repo.check()["findings"] if finding["target"]] == [path(OLDEST)]


def test_the_same_member_of_another_class_is_not_a_copy(repo):
    ours, theirs = (sections(section(f"torch.{name}", members=[member(f"torch.{name}.step", "✘✘✘")])) for name in "AB")
    propose(repo, copies(theirs) | copies(ours, NEWEST), ours.replace("✘", "✔"))
    assert found(repo.check()) == []


def move_target_branch(repo, files):
    repo.git("checkout", "-q", "main")
    repo.commit(files)
    repo.git("checkout", "-q", "change")


def test_a_version_that_arrived_on_the_target_branch_counts(repo):
    propose(repo, PAGE, copies(FLIPPED))
    move_target_branch(repo, copies(PAGE, "2.11.0"))
    (finding,) = [finding for finding in repo.check()["findings"] if finding["target"]]
    assert (finding["rule"], finding["severity"], finding["target"]) == ("mirror/new-version", "error", path("2.11.0"))
    assert "update your branch" in finding["message"]
    assert "Update the branch" in repo.docsbot("sync", "--base", "main").stdout


def test_what_the_target_branch_has_since_done_or_dropped_is_not_demanded(repo):
    propose(repo, PAGE, FLIPPED)
    move_target_branch(repo, copies(FLIPPED, MIDDLE) | copies(None, OLDEST))
    assert found(repo.check()) == []


@pytest.mark.parametrize("head", [copies(GROWN, "2.11.0"), copies(None, OLDEST)], ids=["added", "removed"])
def test_a_whole_version_is_no_missed_mirror_and_no_claim(repo, head):
    propose(repo, PAGE, head)
    report = repo.check()
    assert (report["findings"], report["claims"]) == ([], [])
    assert "as a whole" in report["remarks"][0]


def test_a_version_cut_down_to_a_stub_is_removed_and_its_deletions_are_not_copied(repo):
    names = [f"{number}.md" for number in range(6)]
    base = {name: text for page in names for name, text in copies(PAGE, page=page).items()}
    propose(repo, base, {path(OLDEST, page): None for page in names[1:]})
    assert found(repo.check()) == []
    assert repo.docsbot("sync", "--base", "main").stdout == "No version lacks an edit that it must have.\n"


def test_edits_made_while_moving_every_version_are_still_checked(repo):
    moved = {name.replace("docs/", "api/"): text for name, text in (copies(PAGE) | copies(FLIPPED, NEWEST)).items()}
    propose(repo, PAGE, copies(None) | moved, SETTINGS.replace("docs/pytorch_*", "docs/pytorch_*, api/pytorch_*"))
    report = repo.check()
    assert found(report) == [("mirror/missing", "error", "torch.abs")]
    assert [claim["api"] for claim in report["claims"]] == ["torch.abs"]


def test_an_unrelated_projects_table_needs_only_settings(repo):
    settings = """
versions: {dirs: [manual/v*]}
support:
  labels: {api: [Function], notes: [Caveats]}
  hardware: [{name: Linux}, {name: Windows}]
  supported: [works]
  unsupported: [missing]
"""
    page = "| Function | Linux | Windows | Caveats |\n|-|-|-|-|\n| os.link | works | {} | |\n"
    base = {f"manual/v{number}/os.md": page.format("missing") for number in (1, 2)}
    repo.propose({".docsbot.yml": settings, **base}, {"manual/v2/os.md": page.format("works")})
    report = repo.check()
    assert found(report) == [("mirror/missing", "error", "os.link")]
    assert report["claims"][0]["cells"] == [{"version": "2", "hardware": "Windows", "verdict": "unverified"}]
    repo.docsbot("sync", "--base", "main")
    assert repo.read("manual/v1/os.md") == page.format("works")


def test_settings_change_a_severity_or_switch_a_rule_off(repo):
    propose(
        repo,
        PAGE,
        table(row("torch.abs"), row("torch.acos"), ADD),
        SETTINGS + "rules:\n  mirror/missing: note\n  mirror/new-entry: off\n",
    )
    assert found(repo.check()) == [("mirror/missing", "note", "torch.abs")]


def test_a_change_cannot_bring_its_own_settings_but_is_told_if_it_breaks_them(repo):
    propose(
        repo,
        PAGE,
        copies(FLIPPED, NEWEST)
        | {".docsbot.yml": SETTINGS + f"  frozen: {list(VERSIONS)}\nrules: {{mirror/mising: off}}"},
    )
    report = repo.check("--head", "change")
    assert found(report) == [("mirror/missing", "error", "torch.abs"), ("settings/invalid", "error", None)]
    assert "the nearest is `mirror/missing`" in report["findings"][-1]["message"]


def test_two_camps_make_one_message(repo):
    right, wrong = (table(ABS, row("torch.add", notes=notes)) for notes in ("支持fp32", "支持fp64"))
    propose(
        repo, copies(PAGE, ("2.6.0", *VERSIONS)), copies(right, (MIDDLE, NEWEST)) | copies(wrong, ("2.6.0", OLDEST))
    )
    findings = [finding for finding in repo.check()["findings"] if finding["rule"] == "mirror/differs"]
    assert [finding["path"] for finding in findings] == [path("2.6.0"), path(OLDEST)]
    assert {finding["message"].partition(". ")[0] for finding in findings} == {
        "`torch.add` reads `支持fp64` in `2.6.0`, `2.7.1` but `支持fp32` in `2.9.0`, `2.10.0`"
    }


def test_versions_may_give_a_name_different_links(repo):
    propose(repo, table("|torch.abs|否|-|"), copies(table(ABS)) | copies(table(ABS.replace("generated/", "")), OLDEST))
    assert found(repo.check()) == []

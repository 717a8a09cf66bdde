import pytest

from docsbot.review.catalog import all_rules
from tests.helpers.support import (
    MIDDLE,
    NEWEST,
    OLDEST,
    at,
    copies,
    found,
    path,
    propose,
    row,
    section,
    sections,
    table,
)

ABS, ADD = row("torch.abs"), row("torch.add", notes="支持fp16，fp32")
PAGE = table(ABS, ADD)


def in_every_version(repo, base, head):
    propose(repo, base, copies(head))
    return repo.check()


@pytest.mark.parametrize(
    "rule",
    [rule for rule in all_rules() if rule.bad and (rule.id.startswith("support/") or "blocks sync" in rule.tags)],
    ids=lambda rule: rule.id,
)
def test_the_bad_example_is_found_and_the_good_one_is_not(repo, rule):
    propose(repo, copies("# torch\n", "2.12.0"), copies(rule.bad, "2.12.0"))
    assert rule.id in [name for name, _, _ in found(repo.check())]
    repo.write(copies(rule.good, "2.12.0"))
    assert found(repo.check()) == []


def test_a_pasted_link_gets_each_versions_own_address(repo):
    pasted = table(ABS, ADD, at(NEWEST, row("torch.all")))
    findings = [finding for finding in in_every_version(repo, PAGE, pasted)["findings"] if finding["suggestion"]]
    assert [(f["rule"], f["path"], f["line"], f["api"], f["suggestion"]) for f in findings] == [
        ("links/wrong-version", path(version), 9, "torch.all", at(version, row("torch.all")))
        for version in (OLDEST, MIDDLE)
    ]
    repo.docsbot("fix", "--base", "main")
    assert found(repo.check()) == []


@pytest.mark.parametrize(
    ("head", "rule", "api"),
    [
        (table(ABS), "support/removed", "torch.add"),
        (table(row("torch.abs", "否"), ADD), "support/withdrawn", "torch.abs"),
        (table(row("torch.abs", "是<br>暂不支持Ascend 950DT"), ADD), "support/withdrawn", "torch.abs"),
        (PAGE.replace("fp16，", ""), "support/withdrawn", "torch.add"),
        (table(ABS, ADD, ABS), "support/duplicate", "torch.abs"),
        (table(ABS, ADD.rstrip("|")), "support/broken-row", "torch.add"),
        (table(ABS, "", ADD), "support/broken-row", "torch.add"),
        (table(ABS, "||||", ADD), "support/broken-row", None),
        (PAGE.replace("是否支持", "是不是支持"), "support/broken-header", None),
        (PAGE.replace("|--|--|--|", "|--|--|"), "support/broken-header", None),
        (table(ABS, ADD, row("torch.all", "")), "support/unknown-status", "torch.all"),
        (PAGE.replace("fp32", "fp32，in8"), "support/unknown-dtype", "torch.add"),
        (table("<<<<<<< HEAD", ABS, "=======", ADD, ">>>>>>> theirs"), "merge/conflict-marker", None),
    ],
)
def test_each_fault_is_found_once_under_its_own_rule(repo, head, rule, api):
    assert [(name, about) for name, _, about in found(in_every_version(repo, PAGE, head))] == [(rule, api)]


def test_faults_that_the_page_already_had_are_not_this_authors(repo):
    faulty = table(
        ABS + "a", ADD.replace("fp32", "fp3"), row("torch.all", "大概"), row("torch.all"), at(OLDEST, row("torch.any"))
    )
    assert (
        found(in_every_version(repo, faulty, faulty.replace("|-|", "|仅支持2维|").replace("fp3", "fp3<br>仅支持2维")))
        == []
    )


def test_a_finding_can_be_silenced_on_its_line(repo):
    line = "[旧版本](https://pytorch.org/docs/2.1/a.html) <!-- docsbot: ignore links/wrong-version -->"
    assert found(in_every_version(repo, PAGE, table(ABS, ADD, intro=line))) == []


@pytest.mark.parametrize(
    "head",
    [
        table(ADD, ABS),
        table(ABS, ADD.replace("[torch.add]", "[add]")),
        table("|torch.abs|是|-|", r"| `torch.add` | 是 | 支持 fp16, fp32 |"),
        table(ABS, row("torch.add")),
        sections(section("torch.abs"), section("torch.add", notes="`input`仅支持fp16，fp32")),
    ],
    ids=["moved", "renamed", "reformatted", "restriction lifted", "new layout"],
)
def test_these_are_neither_losses_nor_claims(repo, head):
    report = in_every_version(repo, PAGE, head)
    assert (found(report), report["claims"]) == ([], [])


def test_a_like_named_api_in_the_same_place_is_a_loss_and_a_claim(repo):
    report = in_every_version(
        repo, table(row("torch.conv2d"), row("torch.add")), table(row("torch.conv3d"), row("torch.add_"))
    )
    assert [api for _, _, api in found(report, "support/removed")] == ["torch.add", "torch.conv2d"]
    assert [claim["api"] for claim in report["claims"]] == ["torch.conv3d", "torch.add_"]


def test_a_rewrite_is_summarised_and_only_its_losses_are_listed(repo):
    names = [f"f{number}" for number in range(60)]
    before = table(*(row(f"Tensor.{name}") for name in names))
    after = sections(*(section(f"{'torch.' * (number < 20)}Tensor.{name}") for number, name in enumerate(names[:-1])))
    report = in_every_version(repo, before, after)
    assert (found(report), report["claims"]) == ([("support/removed", "warning", "Tensor.f59")], [])
    assert [edit["api"] for edit in report["edits"]] == ["Tensor.f59"]
    assert [remark.split(",")[0] for remark in report["remarks"]] == [
        "20 APIs were renamed",
        "39 APIs were moved or reformatted",
    ]


def test_a_new_page_belongs_in_the_menu(repo):
    menu = "docs/_menu_pt_native_apis.md"
    listed = "- [torch](./pytorch_2-10-0/torch.md)\n"
    propose(repo, copies(PAGE, NEWEST) | {menu: listed}, copies(table(row("torch.fft.fft")), NEWEST, "fft.md"))
    assert found(repo.check()) == [("links/menu", "warning", None)]
    repo.write({menu: listed + "- [fft](pytorch_2-10-0/fft.md#top)\n"})
    assert found(repo.check()) == []


def test_a_rewrite_keeps_its_uneven_headings_and_reworded_notes_out_of_the_way(repo):
    names = [f"torch.f{number}" for number in range(160)]

    def rewritten(heading):
        return sections(heading, *(section(name, notes="仅支持二维输入") for name in names))

    propose(
        repo,
        table(*(row(name, notes="仅支持2维") for name in names)),
        copies(rewritten("## API")) | copies(rewritten("## Reference"), OLDEST),
    )
    report = repo.check()
    assert {severity for _, severity, _ in found(report)} == {"note"}
    assert (report["edits"], report["remarks"]) == (
        [],
        ["160 APIs have reworded notes, with the same status and dtypes."],
    )


def test_the_same_loss_in_many_apis_is_one_note_and_an_odd_one_still_warns(repo):
    names = [f"torch.f{number}" for number in range(21)]
    after = table(*(row(name, "是<br>暂不支持Ascend 950DT") for name in names), row("torch.abs", "否"))
    report = in_every_version(repo, table(*map(row, names), ABS), after)
    assert found(report) == [("support/withdrawn", "note", None), ("support/withdrawn", "warning", "torch.abs")]
    assert "21 APIs no longer support `Ascend 950DT`." in [finding["message"] for finding in report["findings"]]


@pytest.mark.parametrize("is_another_versions", [True, False])
def test_a_new_name_in_a_new_place_is_a_rename_only_if_another_version_has_it(repo, is_another_versions):
    before, after = table("|torch.dev.mem.free|是|-|", ABS, ADD), table(ABS, ADD, "|torch.dev.free|是|-|")
    propose(repo, copies(before) | copies(after if is_another_versions else before, OLDEST), after)
    report = repo.check()
    assert (not found(report, "support/removed"), not report["claims"]) == (is_another_versions,) * 2


def test_dropping_one_of_two_listings_loses_nothing(repo):
    propose(repo, copies(PAGE) | copies(PAGE, page="more.md"), copies(table(ABS)) | copies(table(ADD), page="more.md"))
    assert found(repo.check()) == []


@pytest.mark.parametrize(
    ("old", "new", "is_rename"),
    [
        ("torch.cuda.empty_cache", "torch.cuda.memory.empty_cache", True),
        ("torch.digaonal", "torch.diagonal", True),
        ("torch.bitwise_or", "torch.bitwise_xor", False),
        ("torch.add", "torch.Tensor.add", False),
    ],
)
def test_a_name_replaced_in_its_place(repo, old, new, is_rename):
    report = in_every_version(repo, table(ABS, row(old)), table(ABS, row(new)))
    assert found(report) == ([] if is_rename else [("support/removed", "warning", old)])
    assert [claim["api"] for claim in report["claims"]] == ([] if is_rename else [new])

import pytest

from tests.helpers.support import (
    MIDDLE,
    NEWEST,
    OLDEST,
    SETTINGS,
    at,
    changed_by_sync,
    copies,
    found,
    member,
    path,
    propose,
    row,
    section,
    sections,
    sync,
    table,
)

ABS, ADD = row("torch.abs", "否"), row("torch.add", notes="支持fp16")
PAGE = table(ABS, ADD)
FLIPPED = table(row("torch.abs"), ADD)


def synced(repo, base, head, target):
    """The oldest version's page after a sync, when it began as `target` and the newest went from `base` to `head`."""
    propose(repo, copies(base, NEWEST) | copies(target, OLDEST), head)
    done = sync(repo)
    assert done.returncode == 0, done.stdout
    assert found(repo.check(), "mirror/") == []
    return repo.read(path(OLDEST)).replace("/2.7/", "/<V>/")


@pytest.mark.parametrize(
    ("base", "head", "target", "expected"),
    [
        ("支持fp16，fp32", "支持bf16，fp16，fp32", "支持fp32，int8", "支持bf16，fp32，int8"),
        ("支持fp16，fp32，int64", "支持fp16，fp32", "支持int64、bool", "支持bool"),
        ("支持fp16", "支持fp16<br>可能回退至CPU执行", "支持fp32", "支持fp32<br>可能回退至CPU执行"),
        ("支持fp16<br>不支持dim", "支持fp16", "支持fp32<br>不支持dim<br>仅支持2维", "支持fp32<br>仅支持2维"),
        ("-", "支持fp32", "可能回退至CPU执行", "支持fp32<br>可能回退至CPU执行"),
        (
            "支持fp16<br>dim不大于8",
            "支持fp16<br>dim不能超过8",
            "支持fp32<br>dim不大于8，且非负",
            "支持fp32<br>dim不能超过8，且非负",
        ),
        ("支持fp16<br>dim不大于8", "支持fp16<br>dim不能超过8", "支持fp32", "支持fp32"),
        ("甲产品乙产品可用", "甲产品、乙产品可用", "甲产品/乙产品可用", "甲产品、乙产品可用"),
    ],
)
def test_the_target_keeps_its_own_notes(repo, base, head, target, expected):
    base, head, target, expected = (table(row("torch.abs", notes=notes)) for notes in (base, head, target, expected))
    assert synced(repo, base, head, target) == expected


def test_a_second_note_turns_the_first_into_a_list_item(repo):
    base, head, target, expected = (
        sections(section("torch.abs", notes=notes))
        for notes in ("支持fp16", "\n\n- 支持fp16\n- 不支持dim", "支持fp32", "\n\n- 支持fp32\n- 不支持dim")
    )
    assert synced(repo, base, head, target) == expected


def test_the_target_keeps_its_own_name_address_and_other_hardware(repo):
    def page(name, status, notes=""):
        return sections(section("torch.cuda.init", "✘✘✘"), section(name, status, notes))

    base, head = page("torch.cuda.memory.empty_cache", "✘✘✘"), page("torch.cuda.memory.empty_cache", "✔✘✘", "支持fp32")
    assert synced(repo, base, head, page("torch.cuda.empty_cache", "✘✘✔")) == page(
        "torch.cuda.empty_cache", "✔✘✔", "支持fp32"
    )


def test_tables_that_look_alike_are_told_apart_by_their_api(repo):
    a, b, c = (section(f"torch.{name}", "✘✘✘") for name in ("first", "second", "third"))
    flipped = section("torch.second", "✔✔✘")
    assert synced(repo, sections(a, b, c), sections(a, flipped, c), sections(c, a, b)) == sections(c, a, flipped)


def test_a_new_row_goes_beside_the_same_neighbour(repo):
    new, own = row("torch.acos"), row("torch.legacy")
    assert synced(repo, PAGE, table(ABS, new, ADD), table(own, ADD, ABS)) == table(own, ADD, ABS, new)


def test_a_new_member_goes_into_the_right_class(repo):
    def page(*members, extra=()):
        return sections(section("torch.A", members=[member("torch.A.step"), *members]), *extra, section("torch.B"))

    new, own = member("torch.A.clone"), [section("torch.Old", members=[member("torch.Old.step")])]
    assert synced(repo, page(), page(new), page(extra=own)) == page(new, extra=own)


def test_a_removal_a_move_a_rename_and_prose_are_carried(repo):
    a, b, c = (section(f"torch.{name}") for name in ("abs", "digaonal", "cos"))
    head = sections("先读这一段。", c, section("torch.diagonal"))
    assert synced(repo, sections(a, b, c), head, sections(a, b, c)) == head


def test_a_new_page_gets_each_versions_links_and_file_name(repo):
    index = {path(v, f"PyTorch-{v.replace('.', '-')}.md"): "- [torch](torch.md)\n" for v in (OLDEST, MIDDLE, NEWEST)}
    new_index = "- [torch](torch.md)\n- [fft](fft.md)\n"
    propose(
        repo, copies(PAGE) | index, copies(FLIPPED, NEWEST, "fft.md") | {path(NEWEST, "PyTorch-2-10-0.md"): new_index}
    )
    output = sync(repo).stdout
    assert repo.read(path(OLDEST, "fft.md")) == at(OLDEST, FLIPPED)
    assert repo.read(path(OLDEST, "PyTorch-2-7-1.md")) == new_index
    assert "not tested there:\n  `torch.abs` in `2.7.1`, `2.9.0`" in output


def test_every_other_byte_stays(repo):
    def saved(text):
        return (
            b"\xef\xbb\xbf" + at(OLDEST, text).replace("\n", "\r\n").replace("# torch\r", "# torch  ").rstrip().encode()
        )

    propose(repo, copies(PAGE) | {path(OLDEST): saved(PAGE)}, table(row("torch.abs"), ADD, row("torch.all")))
    sync(repo)
    assert (repo.path / path(OLDEST)).read_bytes() == saved(table(row("torch.abs"), ADD, row("torch.all")))


@pytest.mark.parametrize(
    ("base", "head", "reason"),
    [
        (
            PAGE,
            copies(PAGE.replace("fp16", "fp16，fp32"), NEWEST) | copies(PAGE.replace("fp16", "fp16，int8"), MIDDLE),
            "edited differently",
        ),
        (PAGE, copies(table("<<<<<<< HEAD", ABS, ADD), NEWEST), "conflict marker"),
        (
            copies(table(row("torch.abs", notes="dim至多为6")))
            | copies(table(row("torch.abs", notes="dim至多为7")), NEWEST),
            table(row("torch.abs", notes="dim至多为8")),
            "by hand",
        ),
        (
            copies(sections(section("torch.B")))
            | copies(sections(section("torch.A", members=[member("torch.A.x")])), NEWEST),
            sections(section("torch.A", members=[member("torch.A.x"), member("torch.A.y")])),
            "by hand",
        ),
        (
            copies(sections(section("torch.A", members=[member("torch.A.x")])))
            | copies(sections(section("torch.A")), NEWEST),
            sections(),
            "by hand",
        ),
    ],
    ids=["sources disagree", "conflict", "own wording", "no such class", "would orphan a member"],
)
def test_sync_declines_and_says_why(repo, base, head, reason):
    propose(repo, base, head)
    done = sync(repo)
    assert (done.returncode, changed_by_sync(repo)) == (1, [])
    assert reason in next(line for line in done.stdout.split("\n") if line.startswith(f"  `{path(OLDEST)}` was left"))


def test_from_settles_a_disagreement(repo):
    right, wrong = PAGE.replace("fp16", "fp16，fp32"), PAGE.replace("fp16", "fp16，fp3")
    propose(repo, PAGE, copies(right, NEWEST) | copies(wrong, MIDDLE))
    assert sync(repo, "--from", "2.10").returncode == 0
    assert [repo.read(path(each)) for each in (OLDEST, MIDDLE)] == [at(OLDEST, right), at(MIDDLE, right)]


def test_a_copy_passed_over_by_its_author_is_written_only_when_named(repo):
    both = table(row("torch.abs"), row("torch.add", notes="支持fp32"))
    propose(repo, PAGE, copies(both) | copies(FLIPPED, OLDEST))
    assert "may be meant" in sync(repo).stdout
    assert changed_by_sync(repo) == []
    assert sync(repo, "--to", OLDEST).returncode == 0
    assert repo.read(path(OLDEST)) == at(OLDEST, both)


def test_a_later_edit_follows_the_first_and_uncommitted_work_stays(repo):
    propose(repo, PAGE, FLIPPED)
    sync(repo)
    later = table(row("torch.abs"), ADD, row("torch.all"))
    repo.write(copies(later, NEWEST) | copies(FLIPPED.replace("以下", "下列"), OLDEST))
    assert sync(repo, "--from", NEWEST).returncode == 0
    assert repo.read(path(OLDEST)) == at(OLDEST, later.replace("以下", "下列"))


def test_a_page_with_uncommitted_work_is_not_deleted(repo):
    propose(repo, copies(PAGE) | copies("# Index\n", page="index.md"), copies(None, NEWEST))
    repo.write(copies(FLIPPED, OLDEST))
    assert sync(repo).returncode == 1
    assert repo.read(path(OLDEST)) == at(OLDEST, FLIPPED)


def test_waived_and_frozen_versions_are_not_written(repo, tmp_path):
    propose(repo, PAGE, table(row("torch.abs"), ADD, row("torch.all")), SETTINGS + "  frozen: ['2.7.1']\n")
    (tmp_path / "description").write_text("/docsbot skip-versions 2.9 torch.all")
    assert sync(repo, "--description", tmp_path / "description").returncode == 0
    assert changed_by_sync(repo) == [path(MIDDLE)]
    assert repo.read(path(MIDDLE)) == at(MIDDLE, FLIPPED)
    assert "is frozen" in repo.docsbot("sync", "--base", "main", "--to", "2.7.1").stderr
    assert "the versions are: 2.7.1, 2.9.0, 2.10.0" in repo.docsbot("sync", "--base", "main", "--to", "9").stderr


def test_a_dry_run_prints_the_edits_and_writes_nothing(repo):
    propose(repo, PAGE, FLIPPED)
    assert "+" + at(OLDEST, row("torch.abs")) in sync(repo, "--dry-run").stdout
    assert changed_by_sync(repo) == []


def test_a_dry_run_shows_of_a_renamed_page_only_what_changes(repo):
    rows = [row(f"torch.op{number}") for number in range(9)]
    propose(repo, table(ABS, *rows), {path(NEWEST): None} | copies(table(row("torch.abs"), *rows), NEWEST, "ops.md"))
    shown = sync(repo, "--dry-run").stdout
    assert "+" + at(OLDEST, row("torch.abs")) in shown
    assert "torch.op1" not in shown


def test_an_entry_moves_between_pages_only_where_nothing_is_lost(repo):
    other = row("torch.fft.fft")
    base = copies(PAGE) | copies(table(other), page="fft.md") | copies(PAGE.replace("fp16", "int8"), OLDEST)
    base |= copies(table(ABS), "2.6.0") | copies(table(other), "2.6.0", "fft.md")
    propose(repo, base, copies(table(ABS), NEWEST) | copies(table(other, ADD), NEWEST, "fft.md"))
    report = repo.check()
    assert (found(report, "support/"), report["claims"]) == ([], [])
    assert not any("2-6-0" in (finding["target"] or "") for finding in report["findings"])
    assert "Move it by hand" in sync(repo).stdout
    assert changed_by_sync(repo) == [path(MIDDLE, "fft.md"), path(MIDDLE)]


@pytest.mark.parametrize(("adds", "waived"), [(True, "torch.optim.SGD"), (False, "SGD.step")])
def test_a_waiver_never_parts_a_class_from_its_members(repo, tmp_path, adds, waived):
    without = sections(section("torch.abs"))
    with_class = sections(section("torch.abs"), section("torch.optim.SGD", members=[member("SGD.step")]))
    propose(repo, *((without, with_class) if adds else (with_class, without)))
    (tmp_path / "description").write_text(f"/docsbot skip-versions 2.7.1 {waived}")
    sync(repo, "--description", tmp_path / "description")
    kept = repo.read(path(OLDEST))
    assert kept.count("<div") == kept.count("</div>")
    assert ("step()" in kept) == ("<i>class</i>" in kept) == (not adds)

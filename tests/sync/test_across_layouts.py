"""An edit reaches a copy that writes its entries another way."""

from itertools import permutations

import pytest

from docsbot.pages.edits import SetDtypes, SetField, SetStatus, diff_entry, write_edits
from docsbot.sync.declining import DeclinedError
from tests.helpers.sites import ABS, BMM, CAT, carried, propose_support
from tests.helpers.support import (
    A2,
    DT,
    OLDEST,
    VOCABULARY,
    at,
    found,
    member,
    parse,
    path,
    row,
    section,
    sections,
    sync,
    table,
)

WRITERS = {
    "table": lambda *entries: table(*(row(name, "是" if ok else "否", notes or "-") for name, ok, notes in entries)),
    "line": lambda *entries: sections(*(section(name, "是" if ok else "否", notes) for name, ok, notes in entries)),
    "grid": lambda *entries: sections(*(section(name, "✔✔✔" if ok else "✘✘✘", notes) for name, ok, notes in entries)),
}
FIRST, LAST = (ABS, True, "支持fp16"), (CAT, False, "")
EDITS = {
    "status": [FIRST, (CAT, True, "")],
    "dtypes": [(ABS, True, "支持fp16，fp32"), LAST],
    "status and first notes": [FIRST, (CAT, True, "支持fp32")],
    "notes go": [(ABS, True, ""), LAST],
    "new first": [(BMM, True, "支持fp32"), FIRST, LAST],
    "two new": [FIRST, (BMM, True, ""), ("torch.bmv", False, ""), LAST],
    "new last": [FIRST, LAST, (BMM, True, "")],
    "removed": [LAST],
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize(("source", "target"), list(permutations(WRITERS, 2)))
def test_the_target_gets_what_its_own_author_would_write(source, target, edit):
    ours, theirs = WRITERS[source], WRITERS[target]
    assert carried(ours(FIRST, LAST), ours(*EDITS[edit]), theirs(FIRST, LAST)) == theirs(*EDITS[edit])


def test_a_row_becomes_a_member_of_its_class_and_a_new_class_holds_its_own():
    old = [row("torch.A"), row("torch.A.x"), row(CAT)]
    new = [*old[:2], row("torch.A.y"), row("torch.B"), row("torch.B.z"), old[2]]
    target = sections(section("torch.A", members=[member("torch.A.x")]), section(CAT))
    page = parse(merged := carried(table(*old), table(*new), target))
    owners = [(page.blocks[index].name, page.blocks[index].owner) for index in page.entry_indexes]
    assert owners == [
        *[("torch.A", ""), ("torch.A.x", "torch.A"), ("torch.A.y", "torch.A")],
        *[("torch.B", ""), ("torch.B.z", "torch.B"), (CAT, "")],
    ]
    assert merged.count("<div") == merged.count("</div>") == 6


def test_what_a_cell_cannot_hold_is_declined():
    new = sections(section(ABS), section(BMM, notes="\n\n```python\nx = 1\n```"))
    with pytest.raises(DeclinedError):
        carried(sections(section(ABS)), new, table(row(ABS)))


def test_sync_writes_a_section_for_a_row_and_check_accepts_it(repo):
    propose_support(
        repo, sections(section(ABS)), table(row(ABS)), table(row(ABS), row(BMM, notes="支持fp16<br>仅限单卡"))
    )
    assert sync(repo).returncode == 0
    assert repo.read(path(OLDEST)).endswith("**限制与说明**：\n\n- 支持fp16\n- 仅限单卡\n\n</div>\n")
    assert at(OLDEST, "/docs/<V>/generated/torch.bmm.html") in repo.read(path(OLDEST))
    assert found(repo.check()) == []


def block(text):
    page = parse(text)
    return page.blocks[page.entry_indexes[0]]


def test_a_diff_gives_the_edits_that_a_test_result_could_give():
    old, new = block(sections(section(ABS, "✔✔✘", "支持fp16"))), block(sections(section(ABS, "✔✔✔", "支持fp16，fp32")))
    status, dtypes = diff_entry(old, new, VOCABULARY)
    assert (status.support, dtypes.added, dtypes.removed) == ({DT: True}, ("fp32",), ())
    assert write_edits(old, [SetStatus(ABS, {DT: True}), SetDtypes(ABS, ("fp32",))], VOCABULARY) == new.text
    assert write_edits(old, [SetStatus(ABS, {A2: True})], VOCABULARY) == old.text
    assert write_edits(old, [SetField(ABS, "column Since", "", "2.1")], VOCABULARY) is None

"""In fenced code, spacing is an edit and indentation is structure."""

import pytest

from docsbot.sync.copies import merge_copies
from docsbot.sync.declining import DeclinedError
from tests.helpers.sites import carried, copy_of


def fenced(code, indent=""):
    return "Run this:\n\n" + "".join(f"{indent}{line}\n" for line in ["```text", *code.split("\n"), "```"])


def weights(old, new, target):
    return {result.weight for result in merge_copies(copy_of(10, old, new), copy_of(9, target, target))}


@pytest.mark.parametrize(("old", "new"), [("rm -r / tmp", "rm -r /tmp"), ("a:\n  b: 1\nc: 2", "a:\n  b: 1\n  c: 2")])
def test_spacing_is_reported_and_carried(old, new):
    target = "Its own.\n\n" + fenced(old)
    assert weights(fenced(old), fenced(new), target) == {"wording"}
    assert carried(fenced(old), fenced(new), target) == "Its own.\n\n" + fenced(new)


def test_trailing_spaces_and_indenting_the_whole_fence_are_no_edit_to_the_code():
    assert weights(fenced("ls "), fenced("ls"), fenced("ls ")) == {"cosmetic"}
    assert weights(fenced("a\n b"), fenced("a\n b", "   "), fenced("a\n b")) == {"cosmetic"}


@pytest.mark.parametrize(
    ("old", "new", "target"),
    [
        ("load()\nsave()", "with lock:\n    load()\n    save()", "load()\nsave()\nprune()"),
        ("server:\n    port: 80", "server:\n    port: 80\n    host: a", "server:\n  port: 80"),
        ("alpha:\n  beta:\n  gamma: 1", "alpha:\n  gamma: 1", "alpha:\n  beta:\n    only_here: 2\n  gamma: 1"),
        ("a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2", "a:\n    b: 1\n    c: 2"),
    ],
    ids=["own line left outside", "other indentation", "own child left behind", "dedent"],
)
def test_an_edit_that_would_nest_the_targets_code_otherwise_is_declined(old, new, target):
    with pytest.raises(DeclinedError):
        carried(fenced(old), fenced(new), fenced(target))


def test_rewrapping_is_carried_to_the_same_lines_and_is_otherwise_no_edit():
    old, new = "One two three.\nYou can fetch them.\n", "One two three. You can\nfetch them.\n"
    assert weights(old, new, f"Own.\n\n{old}") == {"cosmetic"}
    assert carried(old, new, f"Own.\n\n{old}") == f"Own.\n\n{new}"
    assert weights(old, new, "One two three.\nYou can go and fetch all of them.\n") == set()


def test_spacing_in_a_code_span_is_an_edit_and_around_it_is_not():
    old, new, target = "Run `ls / tmp` now.\n", "Run `ls /tmp` now.\n", "Run `ls / tmp` today.\n"
    assert (weights(old, new, target), carried(old, new, target)) == ({"wording"}, "Run `ls /tmp` today.\n")
    assert weights("运行`ls`。\n", "运行 `ls`。\n", "运行`ls`。\n") == {"cosmetic"}


@pytest.mark.parametrize("opening", ["Run this:", "Run this::", ".. code-block:: python\n    :linenos:"])
def test_code_without_a_fence_is_code_too(opening):
    page = f"Use it.\n\n{opening}\n\n{{}}\nThe end.\n".format
    old, new = page("    load()\n    save()\n"), page("    with lock:\n        load()\n        save()\n")
    assert carried(old, new, f"Own.\n\n{old}") == f"Own.\n\n{new}"
    with pytest.raises(DeclinedError):
        carried(old, new, page("    load()\n    prune()\n    save()\n"))


def test_a_new_line_at_two_depths_is_a_disagreement():
    old, ours, theirs = (fenced(f"a:\n  b: 1{line}").replace("text", "yaml") for line in ("", "\n  c: 2", "\nc: 2"))
    assert [each.readings for each in merge_copies(copy_of(10, old, ours), copy_of(9, old, theirs))] == [
        ("··c: 2", "c: 2")
    ]

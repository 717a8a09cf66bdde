"""Syncing again after a review, when the author has corrected one copy."""

import random

import pytest

from tests.fuzz import three_pages
from tests.helpers.sites import planned
from tests.helpers.support import NEWEST, OLDEST, SETTINGS, at, copies, path, propose, row, sync, table

OLD, MID, NEW = (f"docs/v{number}/a.md" for number in (1, 2, 3))
BASE = "# A\n\nFirst words.\n\nSecond words.\n\nThird words.\n"
FIRST = BASE.replace("First words.", "First words.\n\nMind teh gate.\nShut it.") + "\nThe very end.\n"
CORRECTIONS = {
    "a word": FIRST.replace("teh", "the"),
    "one of two new lines": FIRST.replace("\nShut it.", ""),
    "one of two edits": FIRST.replace("\nThe very end.\n", ""),
    "another place": FIRST.replace(
        "Mind teh gate.\nShut it.\n\nSecond words.", "Second words.\n\nMind teh gate.\nShut it."
    ),
    "all of it": BASE,
}


def own(text):
    return text.replace("# A", "# A, as it was")


def synced_once(repo, first=FIRST):
    repo.propose({OLD: own(BASE), MID: BASE, NEW: BASE}, {NEW: first})
    repo.commit(planned(repo).files)


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_the_other_copies_follow_and_keep_their_old_differences(repo, correction):
    synced_once(repo)
    repo.write({NEW: (corrected := CORRECTIONS[correction])})
    patch = planned(repo, source="v3")
    assert (patch.files, patch.declined) == ({OLD: own(corrected).encode(), MID: corrected.encode()}, ())
    assert any(OLD in caution.render("en") for caution in patch.cautions)


def test_an_edit_taken_back_in_an_amended_commit_is_taken_back_everywhere(repo):
    corrected = CORRECTIONS["one of two edits"]
    repo.propose(dict.fromkeys((OLD, MID, NEW), BASE), {OLD: FIRST, MID: FIRST, NEW: corrected})
    assert planned(repo, source="v3").files == dict.fromkeys((OLD, MID), corrected.encode())


def test_an_edit_that_only_one_copy_ever_had_is_kept_and_named(repo):
    synced_once(repo)
    repo.commit({MID: FIRST.replace("# A", "# A page"), NEW: CORRECTIONS["a word"]})
    patch = planned(repo, source="v3")
    assert patch.files[MID].decode() == CORRECTIONS["a word"].replace("# A", "# A page")
    assert any("keeps an edit of its own" in caution.render("en") for caution in patch.cautions)


@pytest.mark.parametrize(
    ("name", "first", "then"), [("b.md", b"# Teh\n", b"# The\n"), ("b.png", b"\0a", b"\0b"), ("b.md", b"# B\n", None)]
)
def test_a_new_file_follows(repo, name, first, then):
    repo.propose(dict.fromkeys((OLD, NEW), BASE), {f"docs/v1/{name}": first, f"docs/v3/{name}": first})
    repo.write({f"docs/v3/{name}": then})
    assert planned(repo, source="v3").files == {f"docs/v1/{name}": then}


def test_uncommitted_text_is_replaced_only_by_force(repo):
    before, wrong, right = (table(row("torch.abs", notes=notes)) for notes in ("-", "支持fp16", "支持bf16"))
    propose(repo, before, wrong, SETTINGS)
    sync(repo)
    repo.write(copies(right, NEWEST))
    refused = sync(repo, "--from", NEWEST)
    assert (refused.returncode, repo.read(path(OLDEST))) == (1, at(OLDEST, wrong))
    assert "--force" in refused.stdout
    forced = sync(repo, "--from", NEWEST, "--force")
    assert (forced.returncode, repo.read(path(OLDEST))) == (0, at(OLDEST, right))
    assert "支持fp16|` was replaced by" in forced.stdout


def test_a_copys_own_new_order_is_kept(repo):
    swapped = BASE.replace("Second words.\n\nThird words.", "Third words.\n\nSecond words.")
    repo.propose(dict.fromkeys((OLD, NEW), BASE), {OLD: swapped, NEW: BASE.replace("# A", "# A page")})
    assert planned(repo, source="v3").files == {OLD: swapped.replace("# A", "# A page").encode()}


def test_under_the_forward_policy_an_older_copy_follows_only_if_it_was_synced(repo):
    changed = {OLD: own(BASE), MID: FIRST, NEW: FIRST.replace("Third words", "Third good words")}
    repo.propose(dict.fromkeys((OLD, MID, NEW), BASE), changed)
    assert list(planned(repo, "versions: {dirs: [docs/v*], policy: forward}", source="v3").files) == [MID]


@pytest.mark.parametrize("seed", range(2))
def test_plain_copies_end_up_as_the_source_whatever_the_correction(repo, seed):
    chance = random.Random(seed)
    pages = {f"{number}.md": three_pages(chance) for number in range(40)}

    def version(number, stage):
        return {f"docs/v{number}/{name}": texts[stage] for name, texts in pages.items()}

    repo.propose(version(1, 0) | version(2, 0), version(1, 1) | version(2, 1))
    repo.write(version(2, 2))
    patch = planned(repo, SETTINGS.replace("pytorch_*", "v*"), source="v2", targets=["v1"])
    repo.write(patch.files)
    declined = " ".join(each.render("en") for each in patch.declined)
    followed = {path: text for path, text in version(1, 2).items() if f"`{path}`" not in declined}
    assert len(followed) > 30
    assert {path: repo.read(path).split() for path in followed} == {
        path: text.split() for path, text in followed.items()
    }


def test_a_rename_that_was_taken_back_is_taken_back_everywhere(repo):
    old, new = (dict.fromkeys((f"docs/v1/{name}", f"docs/v3/{name}"), BASE) for name in ("a.md", "b.md"))
    repo.propose(old, dict.fromkeys(old) | new)
    repo.commit({NEW: BASE, "docs/v3/b.md": None})
    assert planned(repo, source="v3").files == {OLD: BASE.encode(), "docs/v1/b.md": None}

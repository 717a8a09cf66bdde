"""What holds for any edits, wherever the target keeps the page."""

import random

import pytest

from docsbot.git import Change, Commit, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import PatchedTree
from docsbot.review.backport import backport
from tests.helpers.branches import INSTALL, SETTINGS

WORDS = ["cache", "index", "port", "disk", "queue", "token", "region", "worker", "replica", "log", "节点", "集群"]


@pytest.mark.parametrize("seed", range(12))
def test_both_branches_edits_are_kept_and_a_second_run_changes_nothing(repo, seed):
    chance = random.Random(seed)
    lines = [f"Item{number} sets the {' '.join(chance.sample(WORDS, 5))}." for number in range(16)]
    places = chance.sample(range(0, len(lines), 2), 5)
    edits = {
        place: chance.choice([lines[place].replace("sets", "limits"), f"{lines[place]}\n\nNote{place} is new.", ""])
        for place in places
    }

    def page(edited):
        shown = (edits[number] if number in edited else line for number, line in enumerate(lines))
        return "# Settings\n" + "".join(f"\n{line}\n" for line in shown if line)

    path = chance.choice([INSTALL, "docs/old/install.md", "docs/old/settings.md"])
    base = repo.commit({INSTALL: page([])})
    head = repo.commit({INSTALL: page(places[:3])})
    repo.commit({INSTALL: None} | {path: page(places[3:])})
    with Repository(repo.path) as repository:
        change, target, settings = Change(repository, base, head), Commit(repository, "HEAD"), load_settings(SETTINGS)
        patch = backport(change, target, target, settings).patch
        assert (patch.files, patch.declined) == ({path: page(places).encode()}, ())
        again = backport(change, PatchedTree(target, patch.files), target, settings).patch
        assert (again.files, again.declined) == ({}, ())

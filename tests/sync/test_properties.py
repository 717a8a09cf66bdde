"""What sync promises for any edit to any set of versions that have drifted apart."""

import random

import pytest

from docsbot.git import Change, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.review.check import check
from docsbot.review.proof import find_harm
from docsbot.review.runner import sync_blocker
from docsbot.sync.plan import plan_sync
from tests.helpers.drift import LAYOUTS, drifted, edited, invented
from tests.helpers.support import NEWEST, SETTINGS, VERSIONS, at, parse, path

PAGES_PER_SEED = 25


def run_sync(repo):
    with Repository(repo.path) as repository:
        change = Change(repository, "main")
        plan = plan_sync(change, load_settings(SETTINGS), sync_blocker, find_harm)
        change.head.write(plan.files)
        return plan, check(Change(repository, "main"), load_settings(SETTINGS))


def blocks(text):
    page = parse(text)
    return {page.blocks[index].name: page.blocks[index].text for index in page.entry_indexes}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_sync_completes_once_and_touches_nothing_else(repo, layout, seed):
    chance, write = random.Random(seed), LAYOUTS[layout]
    base, head, expected_pages = {}, {}, {}
    for number in range(PAGES_PER_SEED):
        items, name = invented(chance, f"torch.page{number}"), f"{number}.md"
        for version in VERSIONS:
            # The middle version is a plain copy, for which only one result is right.
            base[path(version, name)] = at(version, write(drifted(chance, items) if version == VERSIONS[0] else items))
        after = edited(chance, items)
        head[path(NEWEST, name)] = at(NEWEST, write(after))
        expected_pages[name] = write(after)
    repo.propose({".docsbot.yml": SETTINGS, **base}, head)

    plan, report = run_sync(repo)

    assert plan.files
    left = [text.render("en") for text in plan.declined]
    declined = {sentence.split("`")[1] for sentence in left}
    assert len(declined) < PAGES_PER_SEED / 2
    assert not declined & set(plan.files)
    mirror = [finding for finding in report.findings if finding.rule.startswith("mirror/")]
    assert [finding for finding in mirror if finding.target not in declined] == []
    assert run_sync(repo)[0].files == {}
    for name, expected in expected_pages.items():
        is_gutted = any(path(VERSIONS[1], name) in each and "loses most" in each for each in left)
        assert is_gutted or repo.read(path(VERSIONS[1], name)) == at(VERSIONS[1], expected)
        old, new = blocks(base[path(NEWEST, name)]), blocks(head[path(NEWEST, name)])
        theirs, now = blocks(base[path(VERSIONS[0], name)]), blocks(repo.read(path(VERSIONS[0], name)))
        kept = [api for api in theirs if old.get(api) == new.get(api)]
        assert [now.get(api) for api in kept] == [theirs[api] for api in kept]

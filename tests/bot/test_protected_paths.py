"""No command commits to the files that say what runs with the bot's token."""

import pytest
from msgspec.structs import replace

from docsbot.bot.commands import push
from tests.standins.project import GUIDE, LABELLED, command, faulty, guide, start_guides


@pytest.mark.parametrize("path", [".github/tour_cn.rst", ".gitcode/tour_cn.rst"])
def test_fix_writes_nothing_if_a_page_lies_among_the_workflows(github, path):
    github.commit({".docsbot.yml": 'language: en\nreview:\n  pages: ["*.rst"]\n', **LABELLED})
    pull = github.open_pull({path: guide(faulty(1)), GUIDE: guide(faulty(1))})
    assert f"{path} is not one" in command(pull, "/docsbot fix")
    assert len(pull.subjects) == 1


def test_fix_never_writes_the_settings(github, monkeypatch):
    """No rule suggests an edit there today, so a suggestion for a page is moved there."""
    plan_fix = push.plan_fix
    moved = {"path": ".docsbot.yml", "line": 1, "end_line": 1}
    monkeypatch.setattr(
        push,
        "plan_fix",
        lambda head, found, settings: plan_fix(head, [replace(one, **moved) for one in found], settings),
    )
    start_guides(github)
    pull = github.open_pull({GUIDE: guide(faulty(1))})
    assert ".docsbot.yml is not one" in command(pull, "/docsbot fix")
    assert len(pull.subjects) == 1

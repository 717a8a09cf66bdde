"""What stands between a merge's steps and a write."""

import pytest
from msgspec.structs import replace

from docsbot.sync.carry import carry_edits
from docsbot.sync.copies import merge_copies
from docsbot.sync.declining import DeclinedError
from docsbot.sync.merge.steps import Replace
from tests.helpers.sites import NEW, OLD, carried, copy_of, propose_prose, propose_site


def test_a_merge_whose_steps_are_clean_but_whose_result_lacks_the_edit_is_declined():
    source, target = copy_of(10, "Use port 80.\n", "Use port 90.\n"), copy_of(9, "Use port 80.\n", "Use port 80.\n")

    def with_wrong_steps(source, target):
        return [replace(result, steps=(Replace(0, "Use port 80. 90"),)) for result in merge_copies(source, target)]

    assert carry_edits(source, target).new.text == "Use port 90.\n"
    with pytest.raises(DeclinedError):
        carry_edits(source, target, with_wrong_steps)


def test_a_chinese_title_is_not_written_wider_than_its_underline():
    page = "{}\n{}\n\n正文。\n".format
    with pytest.raises(DeclinedError):
        carried(page("快速开始", "=" * 20), page("快速开始与安装", "=" * 20), page("快速开始", "=" * 8))


PORTS = "# Ports\n\nThe first line is {}here.\n\nUse port {} for it.\n".format


def test_check_does_not_offer_a_sync_that_would_write_nothing(repo):
    propose_prose(repo, PORTS("", 7000), PORTS("", 8000), PORTS("now ", 9000))
    report = repo.docsbot("check", "--base", "main").stdout
    assert "docsbot sync" not in report
    assert "Sync would leave that page alone." in report


def test_check_offers_a_sync_that_writes_some_pages_and_names_the_rest(repo):
    other = {"docs/2.9/b.md": "Run teh tool.\n", "docs/2.10/b.md": "Run teh tool.\n"}
    base = {OLD: PORTS("", 7000), NEW: PORTS("", 8000), **other}
    propose_site(repo, base, {NEW: PORTS("now ", 9000), "docs/2.10/b.md": "Run the tool.\n"})
    assert "docsbot sync" in repo.docsbot("check", "--base", "main").stdout
    assert [each["target"] for each in repo.check()["findings"] if "leave that page" in each["message"]] == [OLD]

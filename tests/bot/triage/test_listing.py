"""The list of open pull requests."""

from dataclasses import replace

import pytest

from docsbot.forges.transport import ATTEMPTS, TemporaryError
from tests.standins.project import ONE_VERSION, connect, start


@pytest.fixture
def first(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    for number in range(2, 131):
        forge.pulls[pull.repository, number] = replace(pull, number=number, state="open" if number > 2 else "closed")
    return pull


def test_a_request_lists_a_hundred(forge, first):
    listed = connect(forge).open_pulls()
    assert [item.number for item in listed] == [1, *range(3, 131)]
    assert (listed[0].head_sha, listed[0].base_branch, listed[0].updated_at) == (
        first.head,
        "main",
        forge.now,
    )
    assert len(forge.requests) == 2


def test_half_a_list_is_no_list(forge, first):
    forge.fail("", "graphql|pulls", 502, skip=1, times=100)
    with pytest.raises(TemporaryError):
        connect(forge).open_pulls()


@pytest.mark.parametrize("forge", ["github"], indirect=True)
def test_pages_shrink_when_github_runs_out_of_time(forge, first):
    forge.fail("POST", "graphql", 504, times=ATTEMPTS)
    assert len(connect(forge).open_pulls()) == 129
    assert forge.requests[-1].json["variables"]["size"] == 25

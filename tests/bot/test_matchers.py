"""Mapping pages, judged by a converter that the bot fetches as data."""

import pytest

from docsbot.forges.transport import TemporaryError
from tests.helpers.converter import SETTINGS, converter, mapping_page
from tests.standins.project import assert_settled, update

CONVERTER = "PaddlePaddle/PaConvert"


@pytest.fixture
def pull(github):
    github.commit(SETTINGS)
    return github.open_pull(mapping_page())


def claim(pull, **options):
    (only,) = update(pull, **options).report.claims
    return only


@pytest.mark.parametrize("cached", [False, True])
def test_the_converter_is_fetched_and_none_of_it_is_run(github, pull, tmp_path, cached):
    trace = tmp_path / "ran"
    github.commit({**converter(), "conftest.py": f"open({str(trace)!r}, 'w')\n"}, repository=CONVERTER)
    assert "GenericMatcher" in claim(pull, cache=tmp_path / "cache" if cached else None).matcher.render("en")
    assert not trace.exists()
    assert len(github.requests) <= 10
    assert_settled(pull)


@pytest.mark.parametrize("links", ["to the converter", "to the docs"])
def test_an_open_pull_request_of_the_converter_supplies_the_matcher(github, pull, links):
    github.commit(converter({}, {}), repository=CONVERTER)
    github.open_pull(converter(), repository=CONVERTER, description=f"Docs: {pull.url}0")
    assert claim(pull).verdict == "unverified"
    companion = github.open_pull(converter(), repository=CONVERTER)
    if links == "to the converter":
        pull.describe(f"{CONVERTER}#{companion.number}")
    else:
        companion.describe(f"### PR Docs\n{pull.url}")
    assert claim(pull).verdict == "linked"
    assert companion.url in pull.summary.body


def test_a_converter_that_is_not_there_is_named(pull):
    assert claim(pull).verdict != "passed"
    assert f"`{CONVERTER}` could not be read" in pull.summary.body


def test_a_converter_that_is_down_is_a_failure_to_check(github, pull):
    github.commit(converter(), repository=CONVERTER)
    github.fail("GET", "PaConvert.git", 503, times=99)
    with pytest.raises(TemporaryError):
        update(pull)
    assert pull.status == "error"

"""API pages, held to a source that the bot finds and fetches as data."""

import random

import pytest

from docsbot.forges.transport import TemporaryError
from tests.helpers.paddle_pages import API, API_PAGE, LISTED, SITE
from tests.standins.base import REPOSITORY
from tests.standins.project import assert_settled, update

PADDLE = "PaddlePaddle/Paddle"
INIT, MATH = "python/paddle/__init__.py", "python/paddle/math.py"
RELEASED = {INIT: "from .math import split\n", MATH: "def split(x): ...\n"}


def with_hypot(default="(1, 2)"):
    return {INIT: "from .math import hypot\n", MATH: f"def hypot(x, y={default}, name=None): ...\n"}


def open_docs(forge, files=None, **options):
    forge.commit(SITE)
    return forge.open_pull(files or LISTED | {API: API_PAGE}, **options)


def findings(pull):
    return [(finding.rule, finding.severity) for finding in update(pull).report.findings]


@pytest.mark.parametrize("link", ["{url}", PADDLE + "#{number}", "PADDLEPADDLE_PR={number}"])
def test_a_new_api_is_a_warning_until_the_pull_request_of_its_code_is_linked(forge, link):
    tip = forge.commit(RELEASED, repository=PADDLE)
    code, pull = forge.open_pull(with_hypot(), repository=PADDLE), open_docs(forge)
    assert findings(pull) == [("source/name", "warning")]
    assert "link that PR in the description" in pull.threads[0].body
    assert f"the branch `main` of `{PADDLE}` at `{tip[:10]}`" in pull.summary.body
    pull.describe(f"See {PADDLE}#999 and " + link.format(url=code.url, number=code.number))
    assert findings(pull) == []
    assert f"`{PADDLE}#{code.number}` at `{code.head[:10]}`" in pull.summary.body
    assert_settled(pull)


def test_a_parameter_that_differs_from_the_linked_pull_requests_gets_a_suggestion(forge):
    forge.commit(RELEASED, repository=PADDLE)
    code = forge.open_pull(with_hypot("0"), repository=PADDLE)
    (comment,) = update(open_docs(forge, description=code.url)).inline
    assert ".. py:function:: paddle.hypot(x, y=0, name=None)\n```" in comment.body


def test_once_the_code_is_merged_the_branch_counts(github):
    github.commit(RELEASED, repository=PADDLE)
    code = github.open_pull(with_hypot("0"), repository=PADDLE)
    code.close(merged=True)
    github.commit(with_hypot(), repository=PADDLE)
    assert findings(open_docs(github, description=code.url)) == []


@pytest.mark.parametrize("branch", ["release/3.0", "stable"])
def test_the_branch_that_matches_the_target_is_read(github, branch):
    github.commit(RELEASED, repository=PADDLE)
    github.commit(with_hypot(), branch, repository=PADDLE)
    renamed = "review: {source: {branches: {release/3.0: stable}}}\n" * (branch == "stable")
    github.commit(SITE)
    github.commit(SITE | {".docsbot.yml": SITE[".docsbot.yml"] + renamed}, "release/3.0")
    pull = github.open_pull(LISTED | {API: API_PAGE}, base="release/3.0")
    assert findings(pull) == []
    assert f"the branch `{branch}`" in pull.summary.body


def test_only_the_files_that_are_read_are_fetched_even_with_a_cache(github, tmp_path):
    unread = f"# {random.Random(1).randbytes(500_000).hex()}\n"
    names = [f"f{number}" for number in range(8)]
    modules = {f"python/paddle/m{name}.py": f"def {name}(x): ...\n" for name in names}
    init = "".join(f"from .m{name} import {name}\n" for name in names)
    github.commit(modules | {INIT: init, MATH: unread}, repository=PADDLE)

    def fetches(count):
        pages = {f"docs/guides/{name}.rst": f".. py:function:: paddle.{name}(y)\n" for name in names[:count]}
        pull, before = open_docs(github, pages), github.fetches
        assert len(update(pull, cache=tmp_path / "cache").report.findings) == count
        return github.fetches - before

    fetches(1)  # This one fills the cache of the docs.
    assert 0 < fetches(1) == fetches(8)
    assert github.downloaded < len(unread) / 10


def test_a_change_that_declares_nothing_does_not_ask_for_the_source(github):
    update(open_docs(github, {"docs/guides/a.rst": "正文。\n"}))
    assert "Signatures" not in github.pulls[REPOSITORY, 1].summary.body


def test_the_source_may_live_beside_the_docs(github):
    github.commit({".docsbot.yml": f"docs: ['docs/*']\nreview: {{source: {{repository: {REPOSITORY}}}}}\n"})
    pull = github.open_pull({"src/lib.py": "def f(x): ...\n", "docs/f.rst": ".. py:function:: lib.f(y)\n"})
    assert findings(pull) == [("source/signature", "warning")]


@pytest.mark.parametrize(
    ("files", "branch", "words"),
    [(None, "", "could not be read"), (RELEASED, "develop", "could not be read"), ({"a.txt": ""}, "main", "no Python")],
    ids=["no repository", "no branch", "no package"],
)
def test_a_source_that_is_not_there_is_named(github, files, branch, words):
    if files:
        github.commit(files, branch, repository=PADDLE)
    pull = open_docs(github)
    assert findings(pull) == []
    assert "Signatures were not compared" in pull.summary.body
    assert words in pull.summary.body


def test_a_source_that_is_down_is_a_failure_to_check(github):
    github.commit(RELEASED, repository=PADDLE)
    github.fail("GET", "Paddle.git", 503, times=99)
    pull = open_docs(github)
    with pytest.raises(TemporaryError):
        update(pull)
    assert pull.status == "error"

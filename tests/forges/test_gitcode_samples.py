"""The GitCode adapter on answers recorded from the real service, which `responses` plays back."""

import json
import os
from pathlib import Path

import pytest
import responses

from docsbot.forges.gitcode.forge import GitCodeHost
from docsbot.forges.gitcode.values import pull_from
from docsbot.forges.transport import OutcomeUnknownError

SAMPLES = Path(os.environ.get("DOCSBOT_TEST_GITCODE_SAMPLES", "no samples"))

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not SAMPLES.is_dir(), reason="the recordings are not here")]


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_bytes())


@pytest.fixture
def recorded(gitcode):
    """The adapter, and a function that makes a path answer with a recording."""
    forge = GitCodeHost(gitcode.environment).forge("o/r")
    with responses.RequestsMock() as mock:
        yield (
            forge,
            lambda method, path, name, **more: mock.add(method, gitcode.api_url + path, json=sample(name), **more),
        )


def test_a_conversation(recorded):
    forge, serve = recorded
    serve("GET", "/user", "user")
    serve("GET", "/repos/o/r/pulls/1", "pull_get_fork")
    serve("GET", "/repos/o/r/pulls/1/comments", "comments_list")
    conversation, raw = forge.conversation(1), sample("pull_get_fork")
    pull = conversation.pull
    assert (pull.state, pull.from_fork, pull.head_sha) == ("open", True, raw["head"]["sha"])
    assert (pull.repository, pull.author) == (raw["base"]["repo"]["full_name"], raw["user"]["login"])
    assert conversation.login == sample("user")["login"]
    assert [comment.by_robot for comment in conversation.comments] == [False, False, False, True, False]
    assert [(thread.resolved, thread.replies) for thread in conversation.threads] == [(True, 0), (True, 0)]


def test_listed_pull_requests():
    for raw in sample("pull_list"):
        pull = pull_from(raw, "o/r", "https://forge.invalid")
        assert (pull.number, pull.head_sha) == (raw["number"], raw["head"]["sha"])


def test_only_developers_and_above_can_write(recorded):
    forge, serve = recorded
    serve("GET", "/repos/o/r/collaborators", "collaborators")
    members = sample("collaborators")
    for member in members:
        serve("GET", f"/repos/o/r/collaborators/{member['login']}/permission", "error_404_label", status=403)
    assert [forge.can_write(member["login"]) for member in members] == [True, True, False, False]


def test_patches(recorded):
    forge, serve = recorded
    serve("GET", "/repos/o/r/pulls/1/files", "pull_files")
    assert forge.patches(1) == {file["filename"]: file["patch"]["diff"] for file in sample("pull_files")}


def test_opening_a_pull_request_and_listing_its_commits(recorded):
    forge, serve = recorded
    serve("POST", "/repos/o/r/pulls", "pull_create_response")
    serve("GET", "/repos/o/r/pulls/2", "pull_get_fork")
    serve("GET", "/repos/o/r/pulls/2/commits", "pull_commits")
    pull = forge.open_pull(head="a", base="b", title="Title", body="", draft=True)
    assert (pull.base_sha, pull.merge_commit) == (sample("pull_get_fork")["base"]["sha"], None)
    assert forge.commits(2) == [commit["sha"] for commit in sample("pull_commits")]


def test_answers_to_writes(recorded):
    forge, serve = recorded
    for name in ("comment_create_response", "comment_create_response_2024", "error_code_200"):
        serve("POST", "/repos/o/r/pulls/1/comments", name)
    serve("DELETE", "/repos/o/r/pulls/1/labels/a%2Fb", "error_404_label", status=404)
    forge.post_comment(1, "One.")
    forge.post_comment(1, "Two.")
    forge.remove_label(1, "a/b")
    with pytest.raises(OutcomeUnknownError):
        forge.post_comment(1, "Three.")

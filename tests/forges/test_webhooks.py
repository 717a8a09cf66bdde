"""Signatures, and the work that each kind of event asks for."""

import json
import os
from pathlib import Path

import msgspec
import pytest

from docsbot.forges import FORGES
from docsbot.forges.events import Trigger

OWN = "<!-- docsbot:summary:1 {} -->\n\nComment `/docsbot fix`."
ISSUE = {"number": 7, "pull_request": {}}
RUN = {"head_sha": "abc", "head_branch": "fix", "head_repository": {"full_name": "author/docs"}}
NOTE = {"noteable_type": "MergeRequest", "note": "/docsbot help"}


def test_githubs_published_signature():
    headers = {"x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"}
    assert FORGES["github"].is_genuine(headers, b"Hello, World!", b"It's a Secret to Everybody")
    assert not FORGES["gitcode"].is_genuine(headers, b"Hello, World!", b"It's a Secret to Everybody")


def test_a_password_in_chinese():
    assert FORGES["gitcode"].is_genuine({"x-gitcode-token": "口令".encode().decode("latin-1")}, b"", "口令".encode())


def on_github(name, **fields):
    payload = json.dumps({"repository": {"full_name": "project/docs"}, **fields}).encode()
    return FORGES["github"].read_webhook({"x-github-event": name}, payload).trigger


def on_gitcode(kind, attributes, **fields):
    event = {"object_kind": kind, "object_attributes": attributes, "project": {"path_with_namespace": "project/docs"}}
    return FORGES["gitcode"].read_webhook({}, json.dumps({**event, **fields}).encode()).trigger


def test_github_events_that_can_change_a_report():
    review = Trigger("review", 7)
    assert on_github("pull_request", action="edited", pull_request={"number": 7}) == review
    assert on_github("issue_comment", action="created", issue=ISSUE, comment={"body": "I ran it."}).number == 7
    assert on_github("issue_comment", action="deleted", issue=ISSUE, comment={"body": OWN}) == review
    command = {"body": "/Docsbot fix"}
    assert on_github("pull_request_review", action="submitted", pull_request=ISSUE, review=command).number == 7
    assert on_github("pull_request_review_comment", action="created", pull_request=ISSUE, comment=command).number == 7
    assert on_github("workflow_run", action="completed", workflow_run=RUN).head == ("author", "fix", "abc")
    assert on_github("push", ref="refs/heads/main").kind == "sweep"


def test_github_events_that_cannot():
    assert not on_github("pull_request", action="labeled", pull_request={"number": 7})
    assert not on_github("issue_comment", action="created", issue={"number": 7}, comment={"body": "/docsbot help"})
    assert not on_github("workflow_run", action="completed", workflow_run={**RUN, "head_repository": None})
    assert not on_github("workflow_run", action="completed", workflow_run={**RUN, "event": "schedule"})
    assert not on_github("pull_request_review", action="submitted", pull_request=ISSUE, review={"body": None})
    assert not on_github("push", ref="refs/tags/v1")
    assert not on_github("star", action="created")


def test_gitcode_events_that_can_change_a_report():
    review = Trigger("review", 7)
    assert on_gitcode("merge_request", {"iid": "7", "action": "unheard of", "update_reason": None}) == review
    assert on_gitcode("note", {**NOTE, "noteable_id": 9000, "system": 0}, merge_request={"iid": 7}).number == 7
    assert on_gitcode("push", None).kind == "sweep"


def test_gitcode_events_that_cannot():
    assert not on_gitcode("merge_request", {"iid": 7, "update_reason": "update label"})
    assert not on_gitcode("note", {**NOTE, "system": True}, merge_request={"iid": 7})
    assert not on_gitcode("note", {**NOTE, "noteable_type": "Issue"}, issue={"iid": 7})
    assert not on_gitcode("issue", {"iid": 7})


def test_a_label_counts_after_the_merge():
    assert on_github("pull_request", action="labeled", pull_request={"number": 7, "merged": True}).number == 7
    assert on_gitcode("merge_request", {"iid": 7, "state": "merged", "update_reason": "update label"}).number == 7


def test_a_comment_comes_with_its_text_so_that_the_bot_knows_its_own():
    echo = Trigger("review", 7, comment=OWN)
    assert on_github("issue_comment", action="edited", issue=ISSUE, comment={"body": OWN}) == echo
    assert on_github("pull_request_review_comment", action="created", pull_request=ISSUE, comment={"body": OWN}) == echo
    assert on_gitcode("note", {**NOTE, "note": OWN}, merge_request={"iid": 7}) == echo


@pytest.mark.parametrize("number", [0, -1, 10**30, "../1", 1.5])
def test_a_number_that_no_pull_request_has_is_refused(number):
    with pytest.raises(msgspec.ValidationError):
        on_github("pull_request", action="opened", pull_request={"number": number})


@pytest.mark.slow
@pytest.mark.parametrize(("name", "number"), [("merge_request_open", 4), ("note_pull", 4), ("note_issue", None)])
def test_gitcodes_recorded_deliveries(name, number):
    file = Path(os.environ.get("DOCSBOT_TEST_GITCODE_SAMPLES", "missing"), f"hook_{name}.json")
    if not file.exists():
        pytest.skip("no copy of GitCode's recorded deliveries lies beside the project")
    found = FORGES["gitcode"].read_webhook({}, file.read_bytes())
    assert (found.repository, found.trigger and found.trigger.number) == ("example-org/test1", number)

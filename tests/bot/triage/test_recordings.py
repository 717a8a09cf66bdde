"""What triage reads from GitCode, on answers recorded from the real service."""

from tests.forges.test_gitcode_samples import (
    pytestmark,  # noqa: F401
    recorded,  # noqa: F401
    sample,
)


def test_a_list_and_a_history(recorded):  # noqa: F811
    forge, serve = recorded
    (raw,) = sample("pull_list")
    pull = f"/repos/o/r/pulls/{raw['number']}"
    for path, name in {
        "/user": "user",
        "/repos/o/r/pulls": "pull_list",
        "/repos/o/r/collaborators": "collaborators",
        f"{pull}/comments": "comments_list",
        f"{pull}/operate_logs": "pull_operate_logs",
    }.items():
        serve("GET", path, name)
    (history,) = forge.conversations(forge.open_pulls(), {raw["number"]})
    assert (history.pull.head_sha, history.pull.created_at.isoformat()) == (
        raw["head"]["sha"],
        raw["created_at"],
    )
    assert [event.kind for event in history.events] == [
        *("comment", "comment", "line comment", "push", "line comment"),
        *("edit", "opening", "edit", "label", "edit", "edit"),
    ]

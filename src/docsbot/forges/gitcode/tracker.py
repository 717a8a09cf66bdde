"""GitCode's open pull requests and their histories. Requests are scarce there, so most histories cost one."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from docsbot.forges.gitcode.values import comment_from, login_of, pull_from
from docsbot.forges.tracking import Event, EventKind, History, OpenPull, dated
from docsbot.forges.transport import ForbiddenError, OutcomeUnknownError

if TYPE_CHECKING:
    from docsbot.forges.gitcode.forge import GitCode

_LABEL_COLOUR = "#6e7781"


class GitCodeTracker:
    batch_size = 1

    def __init__(self, forge: "GitCode") -> None:
        self._forge = forge

    def open_pulls(self) -> list[OpenPull]:
        # In this order a pull request that is opened meanwhile shifts no page.
        listed = self._forge.client.pages(f"{self._forge.path}/pulls", state="open", sort="created", direction="asc")
        return list(map(self._dated, listed))

    def histories(self, pulls: Sequence[OpenPull], thorough: Collection[int]) -> list[History]:
        found = []
        for listed in pulls:
            number = listed.pull.number
            found.append(self._history(listed, self._list(number, "comments"), number in thorough))
        return found

    def refetch(self, number: int) -> History:
        notes = self._list(number, "comments")
        return self._history(self._dated(self._forge.client.get(self._path(number))), notes, thorough=True)

    def add_label(self, number: int, label: str) -> None:
        self._forge.add_label(number, label, _LABEL_COLOUR)

    def remove_label(self, number: int, label: str) -> None:
        self._forge.remove_label(number, label)

    def close(self, listed: OpenPull) -> None:
        pull = listed.pull
        # Some clients report that the title is required, and that a close can succeed without closing.
        self._forge.client.write("PATCH", self._path(pull.number), {"state": "closed", "title": pull.title})
        if self._forge.pull_request(pull.number).state == "open":
            raise OutcomeUnknownError("GitCode accepted the request to close, but the pull request is still open")

    def _dated(self, data: dict[str, Any]) -> OpenPull:
        pull = pull_from(data, self._forge.repository, self._forge.web_url)
        return dated(pull, data["created_at"], data["updated_at"])

    def _path(self, number: int) -> str:
        return f"{self._forge.path}/pulls/{number}"

    def _list(self, number: int, what: str) -> list[Any]:
        return list(self._forge.client.pages(f"{self._path(number)}/{what}"))

    @cached_property
    def _members(self) -> frozenset[str]:
        try:
            members = self._forge.client.pages(f"{self._forge.path}/collaborators")
            return frozenset(member["login"].lower() for member in members)
        except ForbiddenError:
            return frozenset()  # Then only line comments hand the turn to an author.

    def _history(self, listed: OpenPull, notes: Sequence[Any], thorough: bool) -> History:
        comments, events = [], []
        for note in notes:
            kind: EventKind = "line comment" if note.get("comment_type") == "diff_comment" else "comment"
            for comment in map(comment_from, (note, *(note.get("reply") or ()))):
                comments.append(comment)
                # The one reply that GitCode writes itself tells who pushed, and when.
                events.append(
                    Event("push", comment.author, comment.created_at)
                    if comment.by_robot
                    else Event(
                        kind,
                        comment.author,
                        comment.created_at,
                        comment.body,
                        by_member=comment.author.lower() in self._members,
                        thread=note["discussion_id"],
                        resolved=bool(note.get("resolved")),
                    )
                )
        if thorough:
            events += (event for entry in self._list(listed.pull.number, "operate_logs") for event in _logged(entry))
        return History(listed, self._forge.login(), tuple(sorted(comments, key=lambda found: found.id)), tuple(events))


def _logged(entry: dict[str, Any]) -> Iterator[Event]:
    """How a push is logged is not documented, so whatever is not known counts as a step by whoever took it."""
    actor, at = login_of(entry), datetime.fromisoformat(entry["created_at"])
    action = entry.get("action") or ""
    if "label" not in action:
        yield Event("opening" if action == "opened" else "edit", actor, at)
    elif added := re.fullmatch(r"add label (.+)", entry.get("content") or ""):
        yield from (Event("label", actor, at, name.strip()) for name in added[1].split(","))

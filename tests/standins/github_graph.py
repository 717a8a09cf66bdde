"""The GitHub stand-in's GraphQL API. A node is a dict, in which a field with arguments is a function."""

from functools import cache
from pathlib import Path

from graphql import GraphQLError, build_schema, graphql_sync

from tests.standins.base import route

_TIMELINE = {
    "force-pushed": "HeadRefForcePushedEvent",
    "labeled": "LabeledEvent",
    "ready": "ReadyForReviewEvent",
    "reopened": "ReopenedEvent",
    "review-requested": "ReviewRequestedEvent",
}


@cache
def schema():
    return build_schema(Path(__file__).with_name("github.graphql").read_text())


def actor(login):
    return {"__typename": "Bot" if login.endswith("[bot]") else "User", "login": login.removesuffix("[bot]")}


def stamp(moment):
    return moment and moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def connection(items, node):
    def page(_, first=None, after=None, last=None, **filters):
        if not 0 < (first or last) <= 100:
            raise GraphQLError("A connection gives at most 100 records")
        start = int(after or 0) if first else max(0, len(items) - last)
        shown = items[start : start + (first or last)]
        end = start + len(shown)
        info = {"hasNextPage": end < len(items), "hasPreviousPage": start > 0, "endCursor": str(end) if shown else None}
        return {"nodes": [node(item) for item in shown], "totalCount": len(items), "pageInfo": info}

    return page


def _item(event):
    node = {"__typename": _TIMELINE[event.kind], "createdAt": stamp(event.at), "actor": actor(event.actor)}
    return node | {"label": {"name": event.detail}}


def found(value, what):
    if not value:
        raise GraphQLError(f"Could not resolve to a {what}.", extensions={"type": "NOT_FOUND"})
    return value


class Graph:
    @route("POST", "/graphql")
    def graphql(self, request):
        root = {
            "viewer": {"login": request.actor},
            "repository": lambda _, owner, name: self.repository_node(f"{owner}/{name}"),
            "resolveReviewThread": self._resolve,
        }
        result = graphql_sync(schema(), request.json["query"], root, variable_values=request.json["variables"])
        for error in result.errors or ():
            assert error.extensions, error
        errors = [{"message": error.message, **error.extensions} for error in result.errors or ()]
        return 200, {"data": result.data, **({"errors": errors} if errors else {})}

    def repository_node(self, name):
        name = self.renamed.get(name, name)
        found(name in self.repositories, "Repository")

        def listing(info, first, after=None, **filters):
            pulls = [
                pull
                for pull in self.pulls.values()
                if pull.repository == name
                and pull.state.upper() in filters.get("states", [pull.state.upper()])
                and (filters.get("headRefName", pull.branch), filters.get("baseRefName", pull.base))
                == (pull.branch, pull.base)
            ]
            return connection(pulls, self.pull_node)(info, first, after)

        return {
            "nameWithOwner": name,
            "isInOrganization": name.split("/")[0] in self.organisations,
            "pullRequest": lambda _, number: self.pull_node(found(self.pulls.get((name, number)), "PullRequest")),
            "pullRequests": listing,
        }

    def pull_node(self, pull):
        has_head = self.can_see(pull.head_repository)
        edit = next((event for event in reversed(pull.events) if event.kind == "described"), None)
        return {
            "number": pull.number,
            "url": pull.url,
            "state": pull.state.upper(),
            "title": pull.title,
            "body": pull.description,
            "isDraft": pull.draft,
            "baseRefName": pull.base,
            "isMergeQueueEnabled": "queue" in self.merge_rules,
            "baseRef": {"refUpdateRule": self.protection()},
            "baseRefOid": pull.base_sha,
            "mergeCommit": pull.merge_commit and {"oid": pull.merge_commit},
            "headRefName": pull.branch,
            "headRefOid": pull.head,
            "maintainerCanModify": pull.maintainer_edits and pull.head_repository != pull.repository,
            "author": actor(pull.author),
            "repository": self.repository_node(pull.repository),
            "headRepository": self.repository_node(pull.head_repository) if has_head else None,
            "labels": connection(pull.labels, lambda name: {"name": name}),
            "commits": connection([pull.head], lambda commit: {"commit": self.commit_node(commit)}),
            "createdAt": stamp(pull.created_at),
            "updatedAt": stamp(pull.events[-1].at),
            "lastEditedAt": edit and stamp(edit.at),
            "editor": edit and actor(edit.actor),
            "comments": connection(pull.comments, self._comment),
            "reviews": connection(pull.reviews, self._review),
            "timelineItems": connection([event for event in pull.events if event.kind in _TIMELINE], _item),
            "reviewThreads": connection(pull.threads, self.thread_node),
        }

    def commit_node(self, commit):
        def context(_, name):
            status = self.statuses[commit].get(name)
            return status and {"state": status["state"].upper(), "description": status["description"]}

        def status(_):
            if not self.may_read_statuses:
                raise GraphQLError("Resource not accessible by integration", extensions={"type": "FORBIDDEN"})
            return {"context": context} if commit in self.statuses else None

        return {"oid": commit, "status": status}

    def thread_node(self, note):
        return {
            "id": f"PRRT_{note.id}",
            "path": note.path,
            "isResolved": note.resolved,
            "isOutdated": False,
            "comments": connection([note, *note.replies], self._comment),
        }

    def _association(self, login):
        return "COLLABORATOR" if login in self.roles else "NONE"

    def _comment(self, note):
        return {
            "fullDatabaseId": str(note.id),
            "state": "PENDING" if note.unsent else "SUBMITTED",
            "body": note.body,
            "createdAt": stamp(note.created_at),
            "publishedAt": stamp(note.created_at),
            "lastEditedAt": stamp(note.edited_at),
            "author": actor(note.author),
            "authorAssociation": self._association(note.author),
        }

    def _review(self, review):
        return {
            "fullDatabaseId": str(review["id"]),
            "state": review["state"],
            "body": review["body"],
            "submittedAt": stamp(review["at"]),
            "author": actor(review["author"]),
            "authorAssociation": self._association(review["author"]),
            "commit": {"oid": review["commit"]} if "commit" in review else None,
        }

    def _resolve(self, _, input):
        if not self.can_push:
            raise GraphQLError("Resource not accessible by integration", extensions={"type": "FORBIDDEN"})
        note = self.find_note(self.repository, input["threadId"].removeprefix("PRRT_"))[2]
        note.resolved = True
        return {"thread": self.thread_node(note)}

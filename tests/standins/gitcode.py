"""A stand-in for GitCode, with the oddities that its clients have recorded."""

import hashlib
import re
from datetime import timedelta, timezone
from urllib.parse import parse_qs

from tests.standins.base import StandIn, route
from tests.standins.server import HttpError

API = "/api/v5"
REPO = API + "/repos/{repository}"
PULL = REPO + "/pulls/{pull}"

_LABEL_STATES = {"passed": "success", "failed": "failure", "pending": "pending", "error": "error"}
_HOOK_EVENTS = ("merge_requests_events", "note_events", "push_events", "issues_events")
# A Reporter's `permission` is `write`, although they cannot push.
_ROLES = {"admin": (50, "admin"), "maintain": (40, "admin"), "write": (30, "write"), "triage": (20, "write")}
# Nobody has recorded how GitCode logs a push, so this stand-in logs none.
_LOG = {
    "labeled": ("label", "add label {}"),
    "described": ("description", "changed the description"),
    "closed": ("closed", "closed"),
    "reopened": ("opened", "reopen"),
}


def stamp(moment):
    return moment.astimezone(timezone(timedelta(hours=8))).isoformat()


def discussion_id(note):
    return hashlib.sha1(str(note.id).encode()).hexdigest()


def paged(request, items):
    size, page = min(100, int(request.query.get("per_page", 20))), int(request.query.get("page", 1))
    if page < 1:
        raise HttpError(400, "page must be positive")
    headers = {"total_count": len(items), "total_page": -(-len(items) // size)}
    return 200, items[(page - 1) * size : page * size], headers


def user(login):
    return {"id": hashlib.sha1(login.encode()).hexdigest()[:24], "login": login, "name": f"Display name of {login}"}


class GitCodeStandIn(StandIn):
    name = "gitcode"
    bot = "docs-robot"
    pull_word = "merge_requests"
    head_ref = "refs/merge-requests/{}/head"
    partial_fetch = False

    def __init__(self, directory):
        super().__init__(directory)
        self.api_url = self.url + API
        self.defined_labels = set()
        self.may_read_user = True
        self.comments_after_merge = False
        self.run_results = []
        """Of the workflow `docsbot`, oldest first."""
        self.runs = {}
        """Pull request numbers by the id of a workflow run."""

    def status_of(self, pull):
        states = [state for word, state in _LABEL_STATES.items() if f"docsbot-{word}" in pull.labels]
        assert len(states) <= 1, pull.labels
        return states[0] if states else None

    def error_body(self, error):
        return {"error_code": error.status, "error_code_name": "ERROR", "error_message": error.message}

    def rate_limit(self, method, pattern, **how):
        body = {"error_message": "Threshold: 50 times per user per Minute"}
        return self.fail(method, pattern, 429, body=body, **how)

    def pull_json(self, pull):
        def end(repository, branch, commit):
            owner, path = repository.split("/")
            found = {"path": path, "name": "Display Name", "namespace": {"path": owner}, "full_name": repository}
            return {"ref": branch, "sha": commit, "repo": found if self.can_see(repository) else None}

        return {
            "id": 8_000_000 + pull.number,
            "number": pull.number,
            "html_url": pull.url,
            "state": pull.state,
            "title": pull.title,
            "body": pull.description,
            "draft": pull.draft,
            "user": user(pull.author),
            "labels": [{"name": name} for name in pull.labels],
            "created_at": stamp(pull.created_at),
            "updated_at": stamp(pull.events[-1].at),
            "merged_at": stamp(pull.events[-1].at) if pull.state == "merged" else "",
            "head": end(pull.head_repository, pull.branch, pull.head),
            "base": end(pull.repository, pull.base, pull.base_sha),
        }

    def note_json(self, note, *, is_reply=False):
        touched = note.edited_at or note.created_at + timedelta(minutes=note.resolved)
        times = {"created_at": stamp(note.created_at), "updated_at": stamp(touched)}
        found = {"id": note.id, "body": note.body, "user": user(note.author), **times}
        if is_reply:
            return found
        found |= {"discussion_id": discussion_id(note), "comment_type": "diff_comment" if note.path else "pr_comment"}
        if note.path:
            lines = {"start_new_line": note.start_line or note.line, "end_new_line": note.line}
            found |= {"resolved": note.resolved, "diff_position": {**lines, "position_type": "text"}}
        if note.replies:
            found["reply"] = [self.note_json(reply, is_reply=True) for reply in note.replies]
        return found

    @property
    def _is_maintainer(self):
        return _ROLES[self.bot_role][0] >= 40

    def _require_maintainer(self):
        if not self._is_maintainer:
            raise HttpError(403, "Forbidden")

    def _note(self, repository, number):
        if len(number) == 40:
            raise HttpError(400, "Invalid path parameter: note_id, number required")
        return self.find_note(repository, number)

    @route("GET", API + "/user")
    def whoami(self, request):
        if not self.may_read_user:
            raise HttpError(403, "no scopes:read_user")
        return 200, user(request.actor)

    @route("GET", REPO)
    def get_repository(self, request, repository):
        return 200, {"full_name": repository, "private": repository in self.private}

    @route("GET", REPO + "/pulls")
    def list_pulls(self, request, repository):
        state = request.query.get("state", "all")
        pulls = [pull for pull in self.pulls.values() if pull.repository == repository and state in ("all", pull.state)]
        for key in request.query.keys() & {"base", "author"}:
            pulls = [pull for pull in pulls if getattr(pull, key) == request.query[key]]
        status, shown, headers = paged(request, pulls if request.query.get("direction") == "asc" else pulls[::-1])
        return status, [self.pull_json(pull) for pull in shown], headers

    @route("POST", REPO + "/pulls")
    def create_pull(self, request, repository):
        if not (pull := self.pull_from_branch(request, repository)):
            raise HttpError(409, "Another open merge request already exists for this source branch")
        pull.title = "[WIP]" * pull.draft + pull.title
        return 200, {"id": 8_000_000 + pull.number, "iid": pull.number, "state": "opened", "web_url": pull.url}

    @route("GET", PULL + "/commits")
    def list_commits(self, request, pull):
        return paged(request, [{"sha": commit} for commit in pull.commits])

    @route("GET", PULL)
    def get_pull(self, request, pull):
        switches = {
            "only_allow_merge_if_all_discussions_are_resolved": "threads" in self.merge_rules,
            "add_notes_after_merged": self.comments_after_merge,
        }
        return 200, self.pull_json(pull) | {"mergeable_state": {"merge_request_switch": switches}}

    @route("GET", PULL + "/operate_logs")
    def operate_logs(self, request, pull):
        entries = [
            {
                "id": number,
                "action": _LOG[event.kind][0],
                "content": _LOG[event.kind][1].format(event.detail),
                "created_at": stamp(event.at),
                "user": user(event.actor),
            }
            for number, event in enumerate(pull.events, 1)
            if event.kind in _LOG
        ]
        return paged(request, entries[::-1])

    @route("PATCH", PULL)
    def close_pull(self, request, pull):
        if not request.json.get("title"):
            raise HttpError(400, "title is required")
        assert request.json == {"state": "closed", "title": pull.title}
        pull.close(request.actor)
        return 200, {"title": pull.title, "body": pull.description, "state": pull.state}

    @route("GET", PULL + "/files")
    def list_files(self, request, pull):
        return 200, [{"filename": path, "patch": {"diff": text}} for path, text in pull.patches().items()]

    @route("GET", PULL + "/comments")
    def list_comments(self, request, pull):
        newest_first = sorted(pull.comments + pull.threads, key=lambda note: -note.id)
        return paged(request, [self.note_json(note) for note in newest_first])

    @route("POST", PULL + "/comments")
    def post_comment(self, request, pull):
        fields, anchor = request.json, {}
        if pull.state == "merged" and not self.comments_after_merge:
            raise HttpError(405, "the merge request is merged")
        if "position" in fields:
            anchor = {"path": fields["path"], "start_line": fields.get("start_position"), "line": fields["position"]}
            if not pull.shows(anchor["path"], anchor["start_line"] or anchor["line"], anchor["line"]):
                raise HttpError(400, "diff failed to be generated due to invalid params under position param")
        note = pull.comment(_body(fields), request.actor, **anchor)
        return 201, {"id": discussion_id(note), "note_id": note.id, "body": note.body}

    @route("PATCH", REPO + "/pulls/comments/{number}")
    def edit_comment(self, request, repository, number):
        note = self._note(repository, number)[2]
        note.body, note.edited_at = _body(request.json), self.now
        return 200, b""

    @route("DELETE", REPO + "/pulls/comments/{number}")
    def delete_comment(self, request, repository, number):
        _, notes, note = self._note(repository, number)
        if note.replies:
            raise HttpError(405, "the discussion has replies")
        notes.remove(note)
        return 200, b""

    @route("GET", REPO + "/pulls/comment/{number}/modify_history")
    def comment_history(self, request, repository, number):
        note = self._note(repository, number)[2]
        return 200, [{"created": True}, *([{"created": False}] if note.edited_at else [])]

    @route("PUT", PULL + "/comments/{discussion}")
    def resolve(self, request, pull, discussion):
        for note in pull.threads:
            if discussion_id(note) == discussion:
                note.resolved = request.json["resolved"]
                return 200, {}
        raise HttpError(404, "Discussion Not Found")

    @route("POST", REPO + "/labels")
    def define_label(self, request, repository):
        self._require_maintainer()
        form = {key: values[0] for key, values in parse_qs(request.body.decode()).items()}
        well_formed = re.fullmatch(r"#\w{6}", form.get("color", "")) and 2 <= len(form.get("name", "")) <= 20
        if not well_formed or form["name"] in self.defined_labels:
            raise HttpError(400, "bad or existing label")
        self.defined_labels.add(form["name"])
        return 200, {"id": next(self.ids), **form}

    @route("POST", PULL + "/labels")
    def add_labels(self, request, pull):
        self._require_maintainer()
        if not isinstance(request.json, list) or not self.defined_labels.issuperset(request.json):
            raise HttpError(422, "unknown label")
        for name in request.json:
            pull.label(name, request.actor)
        return 201, [{"name": name} for name in pull.labels]

    @route("DELETE", PULL + "/labels/{name}")
    def remove_label(self, request, pull, name):
        self._require_maintainer()
        if name not in pull.labels:
            raise HttpError(404, "Label Not Found")
        pull.unlabel(name, request.actor)
        return 204, b""

    @route("GET", REPO + "/collaborators/{login}/permission")
    def permission(self, request, repository, login):
        if login not in self.roles:
            raise HttpError(404, "Member Not Found")
        return 200, {"id": "1", "login": login, "permission": _ROLES[self.roles[login]][1]}

    @route("GET", REPO + "/collaborators/self-permission")
    def own_permission(self, request, repository):
        actions = [{"action": "create", "selected": True}, {"action": "update", "selected": self._is_maintainer}]
        role = {"name": "Maintainer" if self._is_maintainer else "Developer"}
        return 200, {"role_info": role, "resource_trees": [{"scope": "pr", "actions": actions}]}

    @route("GET", REPO + "/hooks")
    def list_hooks(self, request, repository):
        self.require_admin()
        hooks = [
            {"id": number, "url": hook["url"], "password": "echoed-secret", "result_code": hook.get("answer", 0)}
            | {event: event not in hook.get("lacks", ()) for event in _HOOK_EVENTS}
            for number, hook in enumerate(self.hooks, 1)
        ]
        return paged(request, hooks)

    @route("GET", "/api/v8/repos/{repository}/actions/runs")
    def list_runs(self, request, repository):
        runs = [
            {"workflow_name": "docsbot", "run_number": number, "status": status}
            for number, status in enumerate(self.run_results, 1)
        ]
        return 200, {"total_count": len(runs), "workflow_runs": runs}

    @route("GET", REPO + "/collaborators")
    def members(self, request, repository):
        members = [
            {"id": str(number), "login": login, "access_level": _ROLES[role][0], "permission": _ROLES[role][1]}
            for number, (login, role) in enumerate(self.roles.items(), 1000)
        ]
        return paged(request, members)

    @route("GET", "/api/v8/repos/{repository}/actions/runs/{run}")
    def get_run(self, request, repository, run):
        return 200, {"workflow_run_id": run, "pull_request_id": self.runs.get(run)}


def _body(fields):
    if len(fields["body"].encode()) > 30_000:
        raise HttpError(413, "too large")
    return fields["body"]

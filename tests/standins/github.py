"""A stand-in for GitHub. It refuses what GitHub is known to refuse, and answers with the fields that docsbot reads."""

import io
import re
import zipfile
from datetime import UTC, datetime, timedelta

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.standins.base import StandIn, route
from tests.standins.github_graph import Graph, stamp
from tests.standins.github_schemas import SCHEMAS, check_against_schemas
from tests.standins.github_setup import Setup
from tests.standins.server import HttpError

LONGEST_BODY = 65_536


class GitHubStandIn(Graph, Setup, StandIn):
    name = "github"
    bot = "github-actions[bot]"
    pull_word = "pull"
    head_ref = "refs/pull/{}/head"

    def __init__(self, directory):
        super().__init__(directory)
        self.api_url = self.url
        self.organisations = {"project", "company"}
        self.renamed = {}
        """New names by old."""
        self.statuses = {}
        """By commit, then context."""
        self.allows_drafts = True
        self.may_open_pulls = True
        """The setting "Allow GitHub Actions to create and approve pull requests"."""
        self.may_read_statuses = True
        self.runs = []
        self.uploads = {}
        self.app_key = None
        """The public key of the App that is installed here."""
        self.grant_lifetime = timedelta(hours=1)

    def __exit__(self, *failure):
        super().__exit__(*failure)
        if SCHEMAS:
            for request in self.requests:
                check_against_schemas(request)

    def status_of(self, pull):
        return self.statuses.get(pull.head, {}).get("docsbot", {}).get("state")

    def may_push_to_fork(self, repository):
        invited = any(pull.head_repository == repository and pull.maintainer_edits for pull in self.pulls.values())
        return invited and repository.split("/")[0] not in self.organisations

    def error_body(self, error):
        return {"message": error.message}

    def rate_limit(self, method, pattern, **how):
        return self.fail(method, pattern, 429, headers={"Retry-After": "0"}, **how)

    def install_app(self, directory):
        """Returns the environment in which docsbot signs in as the App."""
        key = rsa.generate_private_key(65537, 2048)
        self.app_key, self.bot = key.public_key(), "docsbot[bot]"
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        (file := directory / "app.pem").write_bytes(key.private_bytes(*form))
        return {**self.environment, "GITHUB_TOKEN": "", "GITHUB_APP_ID": "12", "GITHUB_APP_KEY_FILE": str(file)}

    def revoke_grants(self):
        """Every token that the App was given stops working."""
        self.tokens = {self.token: self.tokens[self.token]}

    def run_workflow(self, pull, workflow, files=None, *, artifact="docsbot-results", **fields):
        """A run on the pull request's head, which has ended with `files` as its artifact or, without, goes on."""
        number = next(self.ids)
        run = {
            "id": number,
            "run_number": len(self.runs) + 1,
            "path": f".github/workflows/{workflow}",
            "event": "pull_request",
            "status": "in_progress" if files is None else "completed",
            "conclusion": None if files is None else "success",
            "html_url": f"{self.repository_url}/actions/runs/{number}",
            "head_sha": pull.head,
            "head_branch": pull.branch,
            "head_repository": {"full_name": pull.head_repository},
            "pull_requests": [{"number": pull.number}] if pull.head_repository == pull.repository else [],
            **fields,
        }
        self.runs.append(run)
        if files:
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
                for name, content in files.items():
                    archive.writestr(name, content)
            self.uploads[number] = {"name": artifact, "content": packed.getvalue(), "expired": False}
        return run

    def authenticate(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if request.path.startswith("/storage/"):
            if token:
                raise HttpError(400, "The storage host takes no token")
        elif re.search(r"/installation$|^/app\b", request.path):
            try:
                jwt.decode(token, self.app_key, ["RS256"], options={"require": ["iss", "exp", "iat"]})
            except jwt.PyJWTError:
                raise HttpError(401, "A JSON web token could not be decoded") from None
        else:
            super().authenticate(request)
            if self.scopes == "" and request.is_write:
                raise HttpError(404, "Not Found")

    def answer(self, request):
        for old, new in self.renamed.items():
            if request.path.startswith(f"/repos/{old}/"):
                moved = {"Location": self.url + request.path.replace(old, new)}
                return 301 if request.method == "GET" else 307, {"message": "Moved Permanently"}, moved
        return super().answer(request)

    @route("GET", "/user")
    def user(self, request):
        raise HttpError(403, "Resource not accessible by integration")

    @route("GET", "/repos/{repository}/installation")
    def installation(self, request, repository):
        return 200, {"id": 7}

    @route("POST", "/app/installations/{installation}/access_tokens")
    def grant(self, request, installation):
        self.tokens[token := f"ghs_{next(self.ids)}_{'j' * 200}"] = self.bot
        expiry = stamp(datetime.now(UTC) + self.grant_lifetime)
        return 201, {"token": token, "expires_at": expiry, "permissions": self.app_permissions}

    @route("GET", "/repos/{repository}/pulls")
    def list_pulls(self, request, repository):
        return 200, [
            {"number": pull.number, "head": {"sha": pull.head}}
            for pull in self.pulls.values()
            if (pull.repository, pull.state) == (repository, request.query["state"])
            and request.query["head"] == f"{pull.head_repository.split('/')[0]}:{pull.branch}"
        ]

    @route("POST", "/repos/{repository}/pulls")
    def create_pull(self, request, repository):
        if not self.may_open_pulls:
            raise HttpError(403, "GitHub Actions is not permitted to create or approve pull requests.")
        if request.json["draft"] and not self.allows_drafts:
            return _invalid("Draft pull requests are not supported in this repository.")
        if not (pull := self.pull_from_branch(request, repository)):
            return _invalid(f"A pull request already exists for project:{request.json['head']}.")
        return 201, {"number": pull.number}

    @route("GET", "/repos/{repository}/pulls/{pull}/commits")
    def list_commits(self, request, pull):
        size, page = int(request.query["per_page"]), int(request.query["page"])
        return 200, [{"sha": commit} for commit in pull.commits[::-1][:250][(page - 1) * size : page * size]]

    @route("GET", "/repos/{repository}/pulls/{pull}/files")
    def list_files(self, request, pull):
        return 200, [{"filename": path, "status": "modified", "patch": text} for path, text in pull.patches().items()]

    @route("GET", "/search/issues")
    def search(self, request):
        repository, phrase = re.fullmatch(r'repo:(\S+) is:pr in:body "(.*)"', request.query["q"]).groups()
        if repository not in self.repositories:
            raise HttpError(422, "Validation Failed")
        pulls = [pull for pull in self.pulls.values() if pull.repository == repository and phrase in pull.description]
        return 200, {"items": [{"number": pull.number, "body": pull.description} for pull in reversed(pulls)]}

    @route("GET", "/repos/{repository}/collaborators/{login}/permission")
    def permission(self, request, repository, login):
        role = self.roles.get(login, "read")
        return 200, {"permission": {"triage": "read", "maintain": "write"}.get(role, role), "role_name": role}

    @route("POST", "/repos/{repository}/issues/{pull}/comments")
    def post_comment(self, request, pull):
        note = pull.comment(_body(request.json), request.actor)
        return 201, {"id": note.id, "body": note.body}

    @route("PATCH", "/repos/{repository}/issues/comments/{number}")
    def edit_comment(self, request, repository, number):
        note = self.find_note(repository, number)[2]
        note.body, note.edited_at = _body(request.json), self.now
        return 200, {"id": note.id, "body": note.body}

    @route("DELETE", "/repos/{repository}/issues/comments/{number}")
    def delete_comment(self, request, repository, number):
        _, notes, note = self.find_note(repository, number)
        notes.remove(note)
        return 204, b""

    @route("DELETE", "/repos/{repository}/pulls/comments/{number}")
    def delete_review_comment(self, request, repository, number):
        return self.delete_comment(request, repository, number)

    @route("POST", "/repos/{repository}/pulls/{pull}/reviews")
    def post_review(self, request, pull):
        review = request.json
        assert review["event"] == "COMMENT"
        for comment in review["comments"]:
            first, last = comment.get("start_line", comment["line"]), comment["line"]
            well_formed = comment["side"] == "RIGHT" and ("start_line" not in comment or first < last)
            if not (well_formed and _body(comment) and pull.shows(comment["path"], first, last, review["commit_id"])):
                return 422, {"message": "Unprocessable Entity", "errors": ["Line could not be resolved"]}
        pull.review("COMMENTED", request.actor, _body(review), commit=review["commit_id"])
        for comment in review["comments"]:
            anchor = {key: comment.get(key) for key in ("path", "start_line", "line")}
            pull.comment(comment["body"], request.actor, **anchor)
        return 200, {"id": next(self.ids), "state": "COMMENTED"}

    @route("POST", "/repos/{repository}/issues/{pull}/labels")
    def add_labels(self, request, pull):
        for name in request.json["labels"]:
            pull.label(name, request.actor)
        return 200, [{"name": name} for name in pull.labels]

    @route("DELETE", "/repos/{repository}/issues/{pull}/labels/{name}")
    def remove_label(self, request, pull, name):
        if name not in pull.labels:
            raise HttpError(404, "Label does not exist")
        pull.unlabel(name, request.actor)
        return 200, [{"name": name} for name in pull.labels]

    @route("PATCH", "/repos/{repository}/pulls/{pull}")
    def close_pull(self, request, pull):
        assert request.json == {"state": "closed"}
        pull.close(request.actor)
        return 200, {"number": pull.number, "state": pull.state}

    @route("POST", "/repos/{repository}/statuses/{commit}")
    def post_status(self, request, repository, commit):
        if self.scopes is not None and self.bot_role not in ("write", "maintain", "admin"):
            raise HttpError(404, "Not Found")
        status = request.json
        if len(status["description"]) > 140 or max(map(ord, status["description"] or " ")) > 0xFFFF:
            raise HttpError(422, "Validation Failed")
        self.statuses.setdefault(commit, {})[status["context"]] = status
        return 201, status

    @route("GET", "/repos/{repository}/actions/runs")
    def list_runs(self, request, repository):
        runs = [run for run in reversed(self.runs) if run["head_sha"] == request.query["head_sha"]]
        return 200, {"total_count": len(runs), "workflow_runs": runs}

    @route("GET", "/repos/{repository}/actions/runs/{run}/artifacts")
    def list_artifacts(self, request, repository, run):
        listed = [
            {"id": number, "name": item["name"], "size_in_bytes": len(item["content"]), "expired": item["expired"]}
            for number, item in self.uploads.items()
            if number == int(run)
        ]
        return 200, {"total_count": len(listed), "artifacts": listed}

    @route("GET", "/repos/{repository}/actions/artifacts/{number}/zip")
    def artifact_address(self, request, repository, number):
        return 302, b"", {"Location": f"{self.url}/storage/{number}?signature=1"}

    @route("GET", "/storage/{number}")
    def artifact_content(self, request, number):
        return 200, self.uploads[int(number)]["content"]


def _invalid(message):
    return 422, {"message": "Validation Failed", "errors": [{"code": "custom", "message": message}]}


def _body(fields):
    if not 0 < len(fields["body"].encode()) <= LONGEST_BODY:
        raise HttpError(422, "Validation Failed")
    return fields["body"]

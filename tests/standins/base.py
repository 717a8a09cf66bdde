"""What the stand-ins share: repositories, people, a clock, routing and git over HTTP."""

import itertools
import os
import re
import subprocess
from base64 import b64decode
from datetime import UTC, datetime
from urllib.parse import unquote

from tests.helpers.repos import DOCSBOT
from tests.standins.pulls import Pull
from tests.standins.server import HttpError, Server
from tests.standins.store import Store

REPOSITORY = "project/docs"


def route(method, pattern):
    """Serve `pattern`, in which each `{name}` becomes an argument. `{repository}` and `{pull}` are looked up."""

    def mark(function):
        gaps = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", pattern)
        function.route = (method, pattern, re.compile(gaps.replace("<repository>", "<repository>[^/]+/")))
        return function

    return mark


class StandIn(Server):
    """`maintainer` has write access, `reporter` is a member without it, and everyone else is a stranger."""

    name = bot = pull_word = head_ref = None
    repository = REPOSITORY
    partial_fetch = True
    """Whether git may fetch commits and trees without their files."""

    def __init__(self, directory):
        super().__init__()
        self.store = Store(directory)
        self.now = datetime.now(UTC).replace(microsecond=0)
        self.token = f"secret-{self.name}-" + "t" * 60
        self.tokens = {self.token: self.bot}
        self.read_only = False
        self.can_push = True
        self.roles = {"maintainer": "write", "reporter": "triage"}
        self.bot_role = "admin"
        """One of the values of `roles`. It matters on GitCode, and to a personal token on GitHub."""
        self.hooks = []
        """Each has a `url`, and may have `lacks` (events), `active` and `answer` (to its latest delivery)."""
        self.merge_rules = set()
        """Of `threads`, `signatures`, `queue` and `status`."""
        self.private = set()
        self.public = set()
        """Those that git may read with no token."""
        self.hidden = set()
        """Private forks, which the token cannot see."""
        self.repositories = set()
        self.pulls = {}
        """By repository and number."""
        self.listeners = []
        """Each is called with the Pull and the Event, for everything that happens."""
        self.ids = itertools.count(3_000_000_001)
        self._routes = [(*member.route, name) for name, member in _members(type(self)) if hasattr(member, "route")]

    @property
    def repository_url(self):
        return f"{self.url}/{self.repository}"

    @property
    def environment(self):
        """Points docsbot here, with its pauses cut short."""
        return {
            f"{self.name.upper()}_API_URL": self.api_url,
            f"{self.name.upper()}_TOKEN": self.token,
            "DOCSBOT_RETRY_SECONDS": "0.002",
            "DOCSBOT_GITHUB_WRITES_PER_MINUTE": "1000000",
            "DOCSBOT_GITCODE_REQUESTS_PER_MINUTE": "1000000",
        }

    def docsbot(self, *arguments, **environment):
        """Run docsbot as a process."""
        variables = {**os.environ, **self.environment, **{name: str(value) for name, value in environment.items()}}
        done = subprocess.run([*DOCSBOT, *map(str, arguments)], env=variables, capture_output=True, text=True)
        assert self.token not in done.stdout + done.stderr
        return done

    def commit(self, files, branch="main", repository=REPOSITORY, *, onto=None, by="maintainer", message="Edit"):
        with self.lock:
            self.repositories.add(repository)
            parent = onto or self.store.tip(repository, branch)
            commit = self.store.commit(repository, parent, files, author=by, when=self.now, message=message)
            self.store.point(repository, f"refs/heads/{branch}", commit)
            return commit

    def open_pull(
        self, files, *, author="contributor", fork=True, base="main", repository=REPOSITORY, onto=None, **more
    ):
        """`fork` is True for the author's own, False for a branch, or its owner. `more` sets fields of the Pull."""
        with self.lock:
            number = self._next_number(repository)
            source = f"{author if fork is True else fork}/{repository.split('/')[1]}" if fork else repository
            branch = more.pop("branch", f"change-{number}")
            pull = Pull(self, repository, number, author, base, source, branch, self.now, **more)
            pull.fork_point = onto or self.store.tip(repository, base)
            self.commit(files, branch, source, onto=pull.fork_point, by=author, message="Edit the docs")
            self.pulls[repository, number] = pull
            pull.follow_branch(author, "opened")
            return pull

    def pull_from_branch(self, request, repository):
        """The pull request that the API is asked to open, or None if one like it is open already."""
        fields = request.json
        head, base = (self.store.tip(repository, fields[end]) for end in ("head", "base"))
        if not (head and base and fields["title"]):
            raise HttpError(422, "Validation Failed")
        ends = (repository, fields["head"], fields["base"], "open")
        if any((pull.head_repository, pull.branch, pull.base, pull.state) == ends for pull in self.pulls.values()):
            return None
        number = self._next_number(repository)
        pull = Pull(self, repository, number, request.actor, fields["base"], repository, fields["head"], self.now)
        pull.title, pull.description, pull.draft = fields["title"], fields["body"], fields["draft"]
        pull.fork_point = pull.git("merge-base", head, base).strip()
        self.pulls[repository, number] = pull
        pull.follow_branch(request.actor, "opened")
        return pull

    def _next_number(self, repository):
        return 1 + sum(name == repository for name, _ in self.pulls)

    def can_see(self, repository):
        return repository in self.repositories - self.hidden

    def require_admin(self):
        if self.bot_role != "admin":
            raise HttpError(403, "Must have admin rights to Repository.")

    def find_note(self, repository, number):
        """A comment by its id: its Pull, the list that holds it, and itself."""
        for pull in self.pulls.values():
            for notes in (pull.comments, pull.threads) if pull.repository == repository else ():
                for note in notes:
                    if str(note.id) == str(number):
                        return pull, notes, note
        raise HttpError(404, "Not Found")

    def answer(self, request):
        if git := re.fullmatch(r"/([^/]+/[^/]+)\.git/(.+)", request.path):
            return self._git(request, *git.groups())
        try:
            with self.lock:
                answer = self._dispatch(request)
        except HttpError as error:
            return error.status, self.error_body(error), {}
        return (*answer, {})[:3]

    def _dispatch(self, request):
        self.authenticate(request)
        for method, pattern, expression, name in self._routes:
            if method == request.method and (found := expression.fullmatch(request.path)):
                request.route = pattern
                values = {key: unquote(value) for key, value in found.groupdict().items()}
                if "repository" in values and values["repository"] not in self.repositories:
                    break
                if "pull" in values:
                    values["pull"] = self.pulls.get((values.pop("repository"), int(values["pull"])))
                    if values["pull"] is None:
                        break
                return getattr(self, name)(request, **values)
        raise HttpError(404, "Not Found")

    def authenticate(self, request):
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        request.actor = self.tokens.get(token) if scheme == "Bearer" else None
        if not request.actor:
            raise HttpError(401, "Bad credentials")
        if self.read_only and request.is_write:
            raise HttpError(403, "Resource not accessible by integration")

    def _git(self, request, repository, action):
        token = b64decode(request.headers.get("Authorization", "").removeprefix("Basic ")).decode().partition(":")[2]
        if token not in self.tokens and repository not in self.public:
            return 401, b"", {"WWW-Authenticate": 'Basic realm="git"'}
        if not self.can_see(repository):
            return 404, b"", {}
        if "git-receive-pack" not in (action, request.query.get("service")):
            return self.store.serve(request, repository, action, partial=self.partial_fetch)
        if self.read_only or not self.can_push or not (repository == REPOSITORY or self.may_push_to_fork(repository)):
            return 403, b"Permission denied", {"Content-Type": "text/plain"}
        with self.lock:
            answer = self.store.serve(request, repository, action)
            for pull in self.pulls.values():
                if pull.head_repository == repository:
                    pull.follow_branch(self.tokens[token])
        return answer

    def may_push_to_fork(self, repository):
        return False


def _members(kind):
    return {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}.items()

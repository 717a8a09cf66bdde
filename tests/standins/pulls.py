"""A stand-in's pull requests: their state, and what people do to them."""

import re
import subprocess
from dataclasses import dataclass, field
from datetime import datetime
from tempfile import TemporaryDirectory


@dataclass(eq=False)
class Note:
    """A comment. One with a `path` opens a thread on the diff."""

    id: int
    author: str
    body: str
    created_at: datetime
    edited_at: datetime | None = None
    path: str | None = None
    start_line: int | None = None
    line: int | None = None
    resolved: bool = False
    unsent: bool = False
    replies: list["Note"] = field(default_factory=list)


@dataclass
class Event:
    kind: str
    """opened, pushed, force-pushed, commented, replied, reviewed, described, labeled, unlabeled, closed, reopened."""
    actor: str
    at: datetime
    detail: object = None
    """The commit, Note, label or review's state."""


@dataclass(eq=False, repr=False)
class Pull:
    forge: object
    repository: str
    number: int
    author: str
    base: str
    head_repository: str
    branch: str
    created_at: datetime
    title: str = "Update the docs"
    description: str = ""
    state: str = "open"
    draft: bool = False
    maintainer_edits: bool = True
    fork_point: str = ""
    head: str = ""
    base_at_merge: str | None = None
    merge_commit: str | None = None
    labels: list[str] = field(default_factory=list)
    comments: list[Note] = field(default_factory=list)
    threads: list[Note] = field(default_factory=list)
    reviews: list[dict] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    @property
    def url(self):
        return f"{self.forge.url}/{self.repository}/{self.forge.pull_word}/{self.number}"

    @property
    def status(self):
        """What docsbot's status or label says of the current head: success, failure, pending, error or None."""
        return self.forge.status_of(self)

    @property
    def summaries(self):
        return self._marked("summary")

    @property
    def summary(self):
        (only,) = self.summaries
        return only

    @property
    def answers(self):
        """The bot's replies to commands."""
        return self._marked("answer")

    def _marked(self, kind):
        mine = [note for note in self.comments if note.author == self.forge.bot]
        return [note for note in mine if note.body.startswith(f"<!-- docsbot:{kind}:")]

    def record(self, kind, actor, detail=None):
        self.events.append(event := Event(kind, actor, self.forge.now, detail))
        for listener in self.forge.listeners:
            listener(self, event)

    def note(self, author, body, **anchor):
        return Note(next(self.forge.ids), author, body, self.forge.now, **anchor)

    def comment(self, body, by=None, **anchor):
        """Give `path` and `line` to open a thread."""
        with self.forge.lock:
            note = self.note(by or self.author, body, **anchor)
            (self.threads if anchor else self.comments).append(note)
            self.record("commented", note.author, note)
            return note

    def reply(self, thread, body, by=None):
        thread.replies.append(note := self.note(by or self.author, body))
        self.record("replied", note.author, note)
        return note

    def review(self, state, by, body="", **more):
        """`state` is APPROVED, CHANGES_REQUESTED or COMMENTED."""
        review = {"id": next(self.forge.ids), "author": by, "state": state, "body": body, "at": self.forge.now}
        self.reviews.append(review | more)
        self.record("reviewed", by, state)

    def describe(self, description):
        self.description = description
        self.record("described", self.author)

    def label(self, name, by):
        if name not in self.labels:
            self.labels.append(name)
            self.record("labeled", by, name)

    def unlabel(self, name, by):
        self.labels.remove(name)
        self.record("unlabeled", by, name)

    def close(self, by=None, *, merged=False):
        self.state = "merged" if merged else "closed"
        self.record("closed", by or self.author)

    def merge(self, how="merge", by="maintainer"):
        """Put it on its target branch, by `merge`, `squash` or `rebase`."""
        with self.forge.lock, TemporaryDirectory() as directory:

            def git(*arguments):
                command = ["git", "-C", directory, *arguments]
                return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

            origin, tip = self.forge.store.path(self.repository), self.base_sha
            git("clone", "--shared", "--branch", self.base, origin, ".")
            if how == "rebase":
                git("rebase", "--force-rebase", "--committer-date-is-author-date", tip, self.head)
            else:
                git("merge", *(("--squash",) if how == "squash" else ("--no-ff", "--no-commit")), self.head)
                git("commit", "--allow-empty", "--message", f"{self.title} (#{self.number})")
            git("push", "origin", f"HEAD:refs/heads/{self.base}")
            self.base_at_merge, self.merge_commit = tip, git("rev-parse", "HEAD")
            self.close(by, merged=True)
            return self.merge_commit

    @property
    def base_sha(self):
        return self.base_at_merge or self.forge.store.tip(self.repository, self.base) or self.fork_point

    @property
    def commits(self):
        """Newest first."""
        return self.git("rev-list", f"{self.base_sha}..{self.head}").split()

    def push(self, files, *, onto=None, by=None, message="Edit the docs"):
        """Add a commit. Naming another parent with `onto` makes it a force-push."""
        with self.forge.lock:
            actor = by or self.author
            self.forge.commit(files, self.branch, self.head_repository, onto=onto, by=actor, message=message)
            self.follow_branch(actor, "force-pushed" if onto else "pushed")
            return self.head

    def follow_branch(self, actor, kind="pushed"):
        tip = self.forge.store.tip(self.head_repository, self.branch)
        if tip and tip != self.head and self.state == "open":
            self.head = tip
            self.forge.store.point(self.repository, self.forge.head_ref.format(self.number), tip)
            self.record(kind, actor, tip)

    def git(self, *arguments):
        return self.forge.store.git(self.repository, *arguments).decode()

    def clone(self, directory):
        """The author's work tree."""
        source = self.forge.store.path(self.head_repository)
        subprocess.run(["git", "clone", "-q", "--no-local", "-b", self.branch, source, directory], check=True)
        return directory

    def read(self, path):
        return self.git("show", f"{self.head}:{path}")

    @property
    def subjects(self):
        """Of its commits, oldest first."""
        return self.git("log", "--reverse", "--format=%s", f"refs/heads/{self.base}..{self.head}").splitlines()

    def patches(self):
        """Diff hunks by path."""
        change = f"{self.fork_point}..{self.head}"
        paths = self.git("diff", "--name-only", "-z", change).split("\0")[:-1]
        return {path: "@@" + self.git("diff", change, "--", path).partition("\n@@")[2] for path in paths}

    def shows(self, path, first, last, commit=None):
        """Whether these lines are all in one hunk of the diff."""
        diff = self.git("-c", "core.quotepath=off", "diff", "-M", f"refs/heads/{self.base}...{commit or self.head}")
        section = next((part for part in diff.split("\ndiff --git ") if f"\n+++ b/{path}" in part), "")
        hunks = re.findall(r"(?m)^@@ \S+ \+(\d+)(?:,(\d+))? @@", section)
        return any(int(start) <= first <= last < int(start) + int(size or 1) for start, size in hunks)

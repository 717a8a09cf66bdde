"""A bare repository that docsbot fetches into, builds commits in and pushes from. Nothing is ever checked out."""

import os
import re
import threading
from base64 import b64encode
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from docsbot.git.repository import GitError, Repository

TRANSFER_SECONDS = 900
DEEPENINGS = ("--depth=30", "--deepen=300", "--deepen=3000", "--unshallow")

_REFUSAL = r"(?i)error: 40[134]|denied|rejected|declined|not found|authentication failed|couldn't find remote ref"
FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules", "--stdin")
_COMMITTER = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "docsbot"), ("EMAIL", "docsbot@noreply.invalid"))
}
# Threads that all find a repository missing would otherwise each download the whole of it.
FETCHING: defaultdict[Path, threading.RLock] = defaultdict(threading.RLock)


class TransferError(GitError):
    """Talking to a remote failed."""

    @property
    def is_refusal(self) -> bool:
        """Whether the remote would say the same again."""
        return bool(re.search(_REFUSAL, str(self)))


class Remote(Struct, frozen=True):
    url: str
    user: str
    token: str

    def __repr__(self) -> str:
        return f"Remote({self.url!r})"

    def config(self) -> dict[str, str]:
        credentials = b64encode(f"{self.user}:{self.token}".encode()).decode()
        return {
            f"http.{self.url}.extraHeader": f"Authorization: Basic {credentials}",
            "http.followRedirects": "false",
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": "120",
            "credential.helper": "",
            "core.hooksPath": os.devnull,
        }


class Clone(Repository):
    """A shallow one fetches only the history that it is asked for, and must not be shared."""

    def __init__(self, path: Path, *, shallow: bool = False) -> None:
        super().__init__(path.absolute())
        self.shallow = shallow
        self._requested: defaultdict[Remote, dict[str, str]] = defaultdict(dict)
        """Every ref that this object was asked to fetch, for when it has to start again."""
        self._environment["GIT_DIR"] = str(self.path)
        self._create()

    def _create(self) -> None:
        if not self.path.is_dir():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # Made aside and moved into place, so that a crash or a rival never leaves half a repository.
            with TemporaryDirectory(dir=self.path.parent, prefix=".new-") as aside:
                Repository(Path(aside)).run("init", "--quiet", "--bare", "--template=", "--object-format=sha1", "clone")
                with suppress(OSError):
                    Path(aside, "clone").rename(self.path)

    def fetch(
        self,
        remote: Remote,
        refs: Mapping[str, str],
        *,
        meeting: tuple[str, str] | None = None,
        depth: int = 1,
        current: Container[str] = (),
    ) -> None:
        """`refs` maps local names, which no other job may be fetching to, to the remote's.

        Those in `current` are known to be up to date. A shallow clone gets the last `depth` commits of each, or
        enough history for the merge base of `meeting`.
        """
        stale = {ours: theirs for ours, theirs in refs.items() if ours not in current}
        self._requested[remote] |= {ours: theirs for ours, theirs in refs.items() if ours in current}
        depths = DEEPENINGS if meeting else [f"--depth={depth}"]
        attempts = [[option] for option in depths] if self.shallow else [[]]
        with FETCHING[self.path]:
            for options in attempts if stale else ():
                self._fetch(remote, stale, *options)
                if not (self.shallow and meeting) or self._reaches_merge_base(*meeting):
                    break
        self._requested[remote] |= stale

    def _fetch(self, remote: Remote, refs: Mapping[str, str], *options: str) -> None:
        for ours in refs:
            (self.path / f"{ours}.lock").unlink(missing_ok=True)  # Left by a killed process.
        specs = os.fsencode("".join(f"+{theirs}:{ours}\n" for ours, theirs in refs.items()))
        self._transfer(remote, *FETCH, *options, "--", remote.url, stdin=specs)
        self.close()  # The reader must see the new refs and history.

    def _reaches_merge_base(self, one: str, other: str) -> bool:
        boundary = self.path / "shallow"
        if not boundary.exists():
            return True
        base = self.run("merge-base", one, other, accept=(0, 1)).decode().strip()
        # History that was cut off above this base could hide a later one.
        above = self.run("rev-list", one, other, f"^{base}").split() if base else None
        return above is not None and set(above).isdisjoint(boundary.read_bytes().split())

    def refs(self, prefix: str) -> dict[str, str]:
        listed = self.run("for-each-ref", "--format=%(refname) %(objectname)", prefix).decode().split()
        return dict(zip(listed[::2], listed[1::2], strict=True))

    def delete_refs(self, refs: Iterable[str]) -> None:
        self.run("update-ref", "--stdin", stdin=os.fsencode("".join(f"delete {ref}\n" for ref in refs)))

    def collect_garbage(self) -> None:
        # Packing refs would take locks that a fetch clears away as stale.
        self.run("-c", "gc.packRefs=false", "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet")

    def commit(self, parent: str, writes: Mapping[str, bytes | None], message: str) -> str:
        """A new commit on `parent` in which each path has its content, or is gone where that is None."""
        with TemporaryDirectory() as scratch:
            index = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
            self.run("read-tree", parent, environment=index)
            staged = self.run("ls-files", "--stage", "-z", environment=index).split(b"\0")
            executable = {entry.partition(b"\t")[2] for entry in staged if entry.startswith(b"100755")}
            files = [Path(scratch, str(number)) for number in range(len(writes))]
            for file, content in zip(files, writes.values(), strict=True):
                file.write_bytes(content or b"")
            names = b"".join(bytes(file) + b"\n" for file in files)
            blobs = self.run("hash-object", "-w", "--no-filters", "--stdin-paths", stdin=names).split()
            entries = b""
            for (path, content), blob in zip(writes.items(), blobs, strict=True):
                mode = b"0" if content is None else b"100755" if os.fsencode(path) in executable else b"100644"
                entries += b"%s %s\t%s\0" % (mode, blob, os.fsencode(path))
            self.run("update-index", "-z", "--index-info", stdin=entries, environment=index)
            tree = self.run("write-tree", "--missing-ok", environment=index).decode().strip()
        # Projects that check commit authors name an account through git's own variables.
        identity = {name: os.environ.get(name) or value for name, value in _COMMITTER.items()}
        arguments = ("commit-tree", "--no-gpg-sign", "-p", parent, tree)
        return self.run(*arguments, stdin=message.encode(), environment=identity).decode().strip()

    def patch(self, commit: str) -> bytes:
        return self.run("diff-tree", "--patch", "--no-commit-id", "--no-renames", "--text", commit)

    def push(self, remote: Remote, commit: str, branch: str, *, expected: str, dry_run: bool = False) -> None:
        """Move `branch` only if it is still at `expected`. A plain push would undo a rewind or a deletion."""
        ref = f"refs/heads/{branch}"
        lease = f"--force-with-lease={ref}:{expected}"
        options = ("--quiet", "--no-signed", lease, *["--dry-run"] * dry_run)
        self._transfer(remote, "push", *options, "--", remote.url, f"{commit}:{ref}")

    def remote_refs(self, remote: Remote, *patterns: str) -> tuple[dict[str, str], str | None]:
        """The commit of each ref that matches, and the default branch's name if `HEAD` is among them."""
        listed = os.fsdecode(self._transfer(remote, "ls-remote", "--symref", "--", remote.url, *patterns))
        default = re.search(r"(?m)^ref: refs/heads/(.+)\tHEAD$", listed)
        commits = {ref: commit for commit, ref in re.findall(r"(?m)^([0-9a-f]+)\t(.+)", listed)}
        return commits, default[1] if default else None

    def remote_tip(self, remote: Remote, branch: str) -> str | None:
        return self.remote_refs(remote, ref := f"refs/heads/{branch}")[0].get(ref)

    def remote_default_branch(self, remote: Remote) -> str | None:
        return self.remote_refs(remote, "HEAD")[1]

    def _transfer(self, remote: Remote, *arguments: str, stdin: bytes = b"") -> bytes:
        try:
            return self.run(*arguments, stdin=stdin, environment=self._reaching(remote), timeout=TRANSFER_SECONDS)
        except GitError as error:
            problem = str(error).replace(remote.token, "***")
            if "could not read Username" in problem:  # Git's answer to a 401 is to look for other credentials.
                problem = f"authentication failed at {remote.url}; the token must be allowed to read its contents"
            raise TransferError(problem) from None

    def _reaching(self, remote: Remote) -> dict[str, str]:
        return config_environment(remote.config())


def config_environment(config: Mapping[str, str]) -> dict[str, str]:
    """Configuration with a token goes in the environment, where no file, process list or error message shows it."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    environment = {"GIT_CONFIG_COUNT": str(first + len(config)), "GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": ""}
    for index, (key, value) in enumerate(config.items(), first):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment

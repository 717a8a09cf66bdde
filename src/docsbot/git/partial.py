"""A clone that fetches commits and trees first, and files only when they are read."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from docsbot.git.downloads import DownloadError, Downloads
from docsbot.git.remote import FETCH, TRANSFER_SECONDS, Clone, Remote, TransferError, config_environment
from docsbot.git.repository import GitError

_FILTER = "blob:none"
# A remote that knows no filters ignores them. One that says this knows them, but will not serve a partial clone.
_NOT_OFFERED = r"filter '[^']*' not supported|unadvertised object|not our ref"


class PartialClone(Clone):
    """Only the environment of a command says that files are missing and where they are, so nothing of it is stored.

    The process that reads objects is not told. It reports a file as missing, and `downloads` then gets it in a batch.
    Other commands, such as a diff or a merge, fetch what they need in batches of their own.
    """

    def __init__(self, path: Path, promisor: Remote, *, shallow: bool) -> None:
        super().__init__(path, shallow=shallow)
        self._promisor = promisor
        self.downloads = Downloads(self._download)

    def run(self, *arguments: str, environment: Mapping[str, str] | None = None, **options: Any) -> bytes:
        options.setdefault("timeout", TRANSFER_SECONDS)
        try:
            return super().run(*arguments, environment={**self._reaching(), **(environment or {})}, **options)
        except GitError as error:
            if "promisor remote" not in str(error) or not self.downloads:
                raise
            self._fetch_whole_after(error)
        return self.run(*arguments, environment=environment, **options)

    def _reaching(self, remote: Remote | None = None) -> dict[str, str]:
        # Git takes an address for the name of a remote.
        name = f"remote.{self._promisor.url}"
        config = {**self._promisor.config(), f"{name}.promisor": "true", f"{name}.partialCloneFilter": _FILTER}
        return config_environment(config | (remote.config() if remote else {}))

    def _fetch(self, remote: Remote, refs: Mapping[str, str], *options: str) -> None:
        """Another remote, such as a fork, sends its files at once. The promisor may not have them."""
        if remote.url == self._promisor.url:
            self._promisor = remote  # Its token may have been renewed.
            if self.downloads:
                try:
                    return super()._fetch(remote, refs, *options, f"--filter={_FILTER}")
                except TransferError as error:
                    if not re.search(_NOT_OFFERED, str(error)):
                        raise
                    self._fetch_whole_after(error)
        return super()._fetch(remote, refs, *options, "--no-filter")

    def _download(self, blobs: Collection[str]) -> None:
        names = "".join(f"{blob}\n" for blob in blobs).encode()
        missing = re.findall(rb"(?m)^(\w+) missing$", super().run("cat-file", "--batch-check", "--buffer", stdin=names))
        if not missing:
            return
        # With no negotiation, or the remote would leave out what our commits imply that we have.
        arguments = ("-c", "fetch.negotiationAlgorithm=noop", *FETCH, f"--filter={_FILTER}", "--", self._promisor.url)
        try:
            self._transfer(self._promisor, *arguments, stdin=b"\n".join(missing) + b"\n")
        except TransferError as error:
            self._fetch_whole_after(error)

    def _fetch_whole_after(self, error: GitError) -> None:
        """Stop being partial if `error` says that the remote will not have it, and otherwise fail."""
        if not re.search(_NOT_OFFERED, str(error)):
            raise DownloadError(f"cannot download files from {self._promisor.url}: {error}") from None
        self.downloads = None
        try:
            for remote, refs in self._requested.items():
                if refs:
                    super()._fetch(remote, refs, "--refetch", "--no-filter")
        except TransferError as failure:
            raise DownloadError(f"cannot download files from {self._promisor.url}: {failure}") from None

"""Which files a partial clone downloads together. A download costs a round trip, however little it brings."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from pathlib import PurePosixPath

from docsbot.model.paths import IMAGE_SUFFIXES, PAGE_SUFFIXES

MAX_SINGLE_DOWNLOADS = 4
"""Of one kind of file from one commit."""


class DownloadError(ConnectionError):
    """A partial clone could not get a file.

    It is no DocsbotError, because readers take those for faults of the file, and a review would carry on without it.
    """


class Downloads:
    """A file that is announced comes with the next download, so one that is never followed by a read costs nothing."""

    def __init__(self, download: Callable[[Collection[str]], None]) -> None:
        """`download` takes the ids of blobs, and fetches those that the clone lacks."""
        self._download = download
        # Images are most of a site's bytes and are seldom read, so they come only along with each other.
        self._announced: defaultdict[bool, set[str]] = defaultdict(set)

    def announce(self, blobs: Mapping[str, str]) -> None:
        """`blobs` has the id for each path."""
        for path, blob in blobs.items():
            self._announced[_is_image(path)].add(blob)

    def is_announced(self, path: str, blob: str) -> bool:
        return blob in self._announced[_is_image(path)]

    def fetch(self, blobs: Mapping[str, str]) -> None:
        self.announce(blobs)
        self._download({blob for group in set(map(_is_image, blobs)) for blob in self._announced.pop(group)})


def kind_of(path: str) -> tuple[str, ...]:
    """How the names of files like this one end. All pages are of one kind."""
    name = PurePosixPath(path.lower())
    return PAGE_SUFFIXES if name.suffix in PAGE_SUFFIXES else (name.suffix or name.name,)


def _is_image(path: str) -> bool:
    return path.lower().endswith(IMAGE_SUFFIXES)

"""Finding the open pull requests whose reports may be out of date although no webhook said so."""

import logging
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
from msgspec import Struct

from docsbot.bot.fetch import fetch_pull, governing_text
from docsbot.forges.protocol import Forge, PullRequest
from docsbot.git import Commit
from docsbot.git.clones import open_clone
from docsbot.git.remote import Clone
from docsbot.model.errors import DocsbotError
from docsbot.model.settings.loading import load_settings
from docsbot.server.database import Database
from docsbot.server.jobs import Job, digest
from docsbot.server.queue import JobQueue
from docsbot.server.refusals import refused_reviews
from docsbot.site.change import VersionedChange
from docsbot.site.versions import find_sets

# A new server must not wake every pull request that has slept for a year.
LOOK_BACK = timedelta(days=3)

_TOPIC = "branch"

log = logging.getLogger("docsbot")


class _Branch(Struct, frozen=True):
    """What a target branch contributes to a report."""

    settings: str = ""
    """A digest."""
    versions: tuple[str, ...] | None = None
    """The unfrozen directories, if they have ever been read."""


def sweep(job: Job, forge: Forge, cache: Path, database: Database, queue: JobQueue, spacing: float) -> int:
    """Queue each such pull request once for each state that it is seen in, and return how many.

    Their reviews start `spacing` seconds apart, which leaves room under the rate limit for webhooks.
    """
    by_branch = defaultdict(list)
    for pull in forge.open_pulls():
        by_branch[pull.base_branch].append(pull)
    notes, queued = database.notes(_TOPIC), 0
    with open_clone(forge.remote(forge.repository), cache) as clone:
        for name, pulls in by_branch.items():
            key = job.subject + name
            before = msgspec.json.decode(notes.get(key, "{}"), type=_Branch)
            now = _read_branch(forge, clone, name, before)
            has_gained = before.versions is not None and not set(now.versions or ()) <= set(before.versions)
            for pull in sorted(pulls, key=lambda pull: pull.updated_at, reverse=True):
                if _is_recent(pull) or (has_gained and _touches_versions(forge, clone, pull)):
                    review = Job("review", job.forge, job.repository, pull.number)
                    state = digest(pull.head_sha, pull.updated_at, now)
                    queued += queue.add(review, state, delay=queued * spacing)
            # Last, so that a sweep that is killed sees the gain again.
            database.note(_TOPIC, key, msgspec.json.encode(now).decode())
    open_numbers = {pull.number for pulls in by_branch.values() for pull in pulls}
    for review, cause in refused_reviews(database, job, open_numbers):
        queued += queue.add(review, cause, delay=queued * spacing)
    return queued


def _is_recent(pull: PullRequest) -> bool:
    return pull.updated_at > datetime.now(UTC) - LOOK_BACK


def _read_branch(forge: Forge, clone: Clone, name: str, before: _Branch) -> _Branch:
    target, default = f"refs/sweep/{digest(name)}", "refs/sweep/default"
    text_digest = before.settings
    try:
        clone.fetch(forge.remote(forge.repository), {target: f"refs/heads/{name}", default: "HEAD"})
        tip = Commit(clone, target)
        text = governing_text(tip, Commit(clone, default))
        text_digest = digest(text)
        sets = find_sets(tip, load_settings(text).versions)
    except DocsbotError as error:
        log.warning("cannot read the versions on %r of %s: %s", name, forge.repository, error)
        return _Branch(text_digest, before.versions)
    return _Branch(text_digest, tuple(version.directory for found in sets for version in found if not version.frozen))


def _touches_versions(forge: Forge, clone: Clone, pull: PullRequest) -> bool:
    """Through git, which no rate limit counts."""
    try:
        fetched = fetch_pull(forge, pull, clone)
        return bool(VersionedChange(fetched.change, fetched.settings).touched_paths)
    except DocsbotError:
        return True  # Its review tries again, and says what is wrong.

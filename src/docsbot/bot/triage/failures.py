"""Keeping one pull request's failure from stopping the rest."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from docsbot.bot.fetch import downloading
from docsbot.forges.transport import TemporaryError
from docsbot.model.digest import Problem
from docsbot.model.errors import DocsbotError

MAX_OUTAGES_IN_A_ROW = 5

log = logging.getLogger("docsbot")


class Failures:
    def __init__(self) -> None:
        self._pulls: defaultdict[str, list[int]] = defaultdict(list)
        self._outages = 0
        self.last = ""

    @contextmanager
    def of(self, *numbers: int) -> Iterator[None]:
        """Note an error in the block against these pull requests, and carry on after it."""
        try:
            with downloading():
                yield
        except Exception as error:
            if not isinstance(error, DocsbotError):
                log.exception("triage failed on pull request %s", numbers[0])
            self._outages = self._outages + 1 if isinstance(error, TemporaryError) else 0
            self.last = str(error) if isinstance(error, DocsbotError) else "a fault in docsbot itself; see its log"
            self._pulls[self.last] += numbers
        else:
            self._outages = 0

    @property
    def forge_is_down(self) -> bool:
        """Then trying each remaining pull request, with its retries, would take hours."""
        return self._outages >= MAX_OUTAGES_IN_A_ROW

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(Problem(tuple(sorted(set(pulls))), error) for error, pulls in self._pulls.items())

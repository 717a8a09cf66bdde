"""Support claims and what stands behind them."""

from typing import Literal

from msgspec import Struct

from docsbot.model.messages import Text

Verdict = Literal["passed", "failed", "linked", "reported", "waived", "pending", "unverified"]


class Cell(Struct, frozen=True):
    """One version on one kind of hardware. A cell that no test ran in is `unverified`, whatever its claim's verdict."""

    version: str
    hardware: str
    verdict: Verdict


class Proof(Struct, frozen=True):
    """A test, run or linked pull request that a verdict rests on."""

    description: Text
    url: str | None = None


class Claim(Struct, frozen=True, kw_only=True):
    """What a change says about one API, across all the versions in which it says it."""

    api: str
    verdict: Verdict
    path: str
    line: int
    dtypes: tuple[str, ...] = ()
    cells: tuple[Cell, ...] = ()
    proofs: tuple[Proof, ...] = ()
    canonical_form: str = ""
    """What is claimed, spelt out. Its fingerprint is stored in comments, so the spelling must not change."""
    summary: Text
    """A few words for a table's Evidence column, such as "none found"."""
    matcher: Text | None = None
    """For a mapping page only: the Matcher column. `summary` is then the test column."""
    next_steps: tuple[Text, ...] = ()
    """Things that the author can do, of which one is enough. Claims in the same state have equal steps."""

    @property
    def is_weighed(self) -> bool:
        """False where the project has set up no tests, and so is not asked for any."""
        return bool(self.next_steps) or self.verdict != "unverified"

    @property
    def fingerprint(self) -> str:
        """Changes when what is claimed does, which ends a maintainer's acceptance."""
        return fingerprint(self.canonical_form)


def fingerprint(canonical_form: str) -> str:
    from hashlib import sha256  # Loading OpenSSL is slow, and a local check needs no fingerprint.

    return sha256(canonical_form.encode(errors="replace")).hexdigest()[:16]

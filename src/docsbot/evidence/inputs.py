"""Everything gathered from outside the change that can speak for a claim."""

from typing import Literal

from msgspec import Struct

from docsbot.model.messages import Text
from docsbot.model.tree import Tree

Outcome = Literal["passed", "failed", "skipped"]


class Result(Struct, frozen=True):
    """What one test case says about one API. A case that names several APIs gives several results."""

    api: str
    outcome: Outcome
    test: str
    dtypes: tuple[str, ...] = ()
    version: str = ""
    """The release that was tested. A converter's test lists packages here instead, as in `torch 2.9, converter v3`."""
    hardware: str = ""
    detail: str = ""
    """Why it failed or was skipped, or what a pass left unchecked."""

    @property
    def identity(self) -> tuple[str, str, tuple[str, ...], str, str]:
        """This is equal for two runs of one test in one place."""
        return self.api, self.test, self.dtypes, self.version, self.hardware


class Run(Struct, frozen=True):
    """The results of one file or one CI run, all of them for the head under review."""

    name: str
    results: tuple[Result, ...]
    url: str | None = None


class ChangedTest(Struct, frozen=True):
    """A test file that a pull request adds or edits."""

    path: str
    code: str
    """The part that the pull request wrote: source text, or the hunks of a diff."""
    imports: str = ""
    """The file's import lines, when they are known and are not in `code`."""


class LinkedPullRequest(Struct, frozen=True, kw_only=True):
    reference: str
    """Such as `Ascend/pytorch#34408`."""
    url: str
    branch: str
    """The branch that it is meant for."""
    state: Literal["open", "merged", "closed"]
    tests: tuple[ChangedTest, ...] = ()
    matchers: Tree | None = None
    """Its head, if it is an open pull request to the matcher repository."""


class Acceptance(Struct, frozen=True, kw_only=True):
    """A maintainer's word for a claim. It holds while the claim's fingerprint is the same."""

    api: str
    fingerprint: str
    by: str
    reason: str = ""
    url: str | None = None


class Evidence(Struct, frozen=True, kw_only=True):
    runs: tuple[Run, ...] = ()
    results_expected: bool = False
    """Results were given earlier, though none may be here for this head. `evidence.workflow` implies it."""
    pending: bool = False
    """The run for this head has not finished."""
    pending_url: str | None = None
    linked: tuple[LinkedPullRequest, ...] | None = None
    """None when nobody tried to read the description's links."""
    matchers: Tree | None = None
    pasted: tuple[str, ...] = ()
    """The author's comments. The description is searched as well."""
    acceptances: tuple[Acceptance, ...] = ()
    problems: tuple[Text, ...] = ()
    """Sentences about sources that could not be read. The report repeats them."""


class EvidenceRequest(Struct, frozen=True):
    """What a change claims, which tells what is worth gathering."""

    apis: tuple[str, ...]
    needs_converter: bool

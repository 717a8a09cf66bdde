"""Changes to support pages, and the verdicts on them."""

from docsbot.evidence.inputs import Evidence, Run
from docsbot.evidence.junit import read_results
from docsbot.git import Change, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.review.check import check
from docsbot.review.context import ReviewInputs
from tests.helpers.junit import junit
from tests.helpers.reports import in_words

SETTINGS = "extends: ascend\nlanguage: en\nversions:\n  dirs: [docs/pytorch_*]\n"


def table(*rows):
    return "# torch\n\n|API名称|是否支持|限制与说明|\n|--|--|--|\n" + "".join(f"|{row}|\n" for row in rows)


def pages(*rows, versions=("2-7-1", "2-12-0"), name="torch.md"):
    return {f"docs/pytorch_{version}/{name}": table("torch.add|是|-", *rows) for version in versions}


def run_of(*cases, version="2.12.0", hardware="A2"):
    content = junit(*cases, version=version, hardware=hardware)
    return Run("nightly", read_results(content, "nightly"), "https://ci.invalid/7")


def review(repo, description="", settings=SETTINGS, head="HEAD", **evidence):
    loaded = load_settings(settings)
    with Repository(repo.path) as repository:
        change = Change(repository, "main", head)
        inputs = ReviewInputs(description=description, evidence=lambda _: Evidence(**evidence))
        return in_words(check(change, loaded, inputs), "evidence/")


def outcome(reviewed):
    """The only claim's verdict, and its finding's severity."""
    (claim,) = reviewed.claims
    assert len(reviewed.findings) == (claim.verdict != "passed")
    return claim.verdict, reviewed.findings[0].severity if reviewed.findings else None

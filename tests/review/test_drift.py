"""Entries on which two branches disagree about the same version."""

import json

import pytest

from docsbot.model.errors import DocsbotError
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import PatchedTree
from docsbot.render.drift import drift_text
from docsbot.review.drift import find_drift
from tests.helpers.support import MIDDLE, NEWEST, OLDEST, SETTINGS, copies, path, row, section, sections, table

ABS, BMM = "torch.abs", "torch.bmm"


def drift(here, there, settings=SETTINGS):
    trees = (PatchedTree(None, {name: text.encode() for name, text in side.items()}) for side in (here, there))
    return find_drift(*trees, "release", load_settings(settings))


def said(*arguments):
    return [(each.kind, each.message.render("en")) for each in drift(*arguments).differences]


def test_another_directory_page_layout_and_link_are_no_disagreement():
    notes = "支持fp16，fp32<br>见[指南](https://example.com/{}/guide)"
    here = copies(table(row(ABS, notes=notes.format("master")), row(BMM, "否")))
    listed = "\n\n- " + notes.format("v1").replace("fp16，fp32", "fp32、fp16").replace("<br>", "\n- ")
    there = copies(sections(section(ABS, notes=listed))) | copies(sections(section(BMM, "✘✘✘")), page="blas.md")
    there = {name.replace("docs/", "old/"): text for name, text in there.items()}
    found = drift(here, there | {".docsbot.yml": SETTINGS.replace("docs/", "old/")})
    assert (found.differences, found.compared) == ([], 6)


def test_each_disagreement_is_said_once_for_the_versions_that_both_have():
    here = copies(table(row(ABS, notes="支持fp16，fp32<br>仅限单卡"), row(BMM), row("torch.cat")))
    there = copies(table(row(ABS, notes="支持fp32"), row(BMM, "是<br>暂不支持Ascend 950DT")), [OLDEST, MIDDLE, "2.6.0"])
    versions = " Versions: `2.7.1`, `2.9.0`."
    assert said(here, there) == [
        ("status", "`torch.bmm` is supported on `Ascend 950DT` here, but not on `release`." + versions),
        ("dtypes", "`torch.abs` has `fp16` here, but not on `release`." + versions),
        ("notes", "`torch.abs` notes `仅限单卡` here, but not on `release`." + versions),
        ("presence", "Listed here, but not on `release`: `torch.cat`." + versions),
    ]
    text = drift_text(drift(here, there), "en")
    assert f"{path(MIDDLE)}:8: `torch.bmm`" in text
    assert text.endswith("Entries compared: 4. APIs that differ: 2.")


def test_branches_without_version_directories_are_one_version():
    here, there = ({"docs/torch.md": table(row(ABS, status))} for status in "否是")
    assert [kind for kind, _ in said(here, there)] == ["status"]


@pytest.mark.parametrize(
    ("there", "cause"),
    [(copies(table(row(ABS)), OLDEST), "none of this branch's versions"), (copies("# Prose\n", NEWEST), "no support")],
)
def test_having_nothing_to_compare_is_no_pass(there, cause):
    with pytest.raises(DocsbotError, match=cause):
        drift(copies(table(row(ABS)), NEWEST), there)


@pytest.mark.parametrize(("status", "exit_status"), [("是", 0), ("否", 1)])
def test_the_command(repo, status, exit_status):
    repo.propose({".docsbot.yml": SETTINGS, **copies(table(row(ABS)))}, copies(table(row(ABS, status), row(BMM))))
    done = repo.docsbot("audit", "--against", "main", "--format", "json")
    kinds = [each["kind"] for each in json.loads(done.stdout)["differences"]]
    assert (done.returncode, kinds) == (exit_status, ["status"] * exit_status + ["presence"])

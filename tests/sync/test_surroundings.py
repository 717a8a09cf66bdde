"""A line that is right in one copy can be wrong among another copy's lines."""

import pytest

from docsbot.pages.examples import broken_fence
from docsbot.sync.declining import DeclinedError
from tests.helpers.sites import around, carried

GRID = "+-----+---+\n| aaa | b |\n+-----+---+\n"
TABLE = "| name | min | max |\n|---|---|---|\n| alpha | 1 | 9 |\n"
TAB = '<TabItem value="{}">\n\n{}\n\n</TabItem>\n\n'
WORDS = "Some words.\n\n{}More words.\n\n"
IMPORT, DEFINITION = "import Tabs from '@theme/Tabs';\n\n", "[ref]: https://example.org\n\n"

# What the source had, what it has now, and what the target has.
MISFITS = {
    "no admonition": ("!!! note\n    One thing.\n\n", "!!! note\n    One thing.\n\n    Another.\n\n", "One thing.\n\n"),
    "deeper list": ("- one\n- two\n\n", "- one\n  - sub\n- two\n\n", "1. Do:\n\n    - one\n    - two\n\n"),
    "other bullets": ("- open\n- shut\n\n", "- open\n- fill\n- shut\n\n", "* open\n* shut\n\n"),
    "one more step": ("1. Open\n2. Shut\n\n", "1. Open\n2. Fill\n3. Shut\n\n", "1. Open\n2. Shut\n3. Sell\n\n"),
    "deeper body": (".. note::\n\n   One.\n\n", ".. note::\n\n   One.\n\n   Two.\n\n", ".. note::\n\n    One.\n\n"),
    "wider grid": (
        f"{GRID}\n",
        f"{GRID}| eee | f |\n+-----+---+\n\n",
        "+-------+---+\n| aaa   | b |\n+-------+---+\n\n",
    ),
    "other rank": ("## Setup\n\nDo it.\n\n", "## Setup\n\nDo it.\n\n### More\n\nOn.\n\n", "### Setup\n\nDo it.\n\n"),
    "other underline": (
        "Setup\n-----\n\nDo it.\n\n",
        "Setup\n-----\n\nDo it.\n\nUsage\n-----\n\nUse it.\n\n",
        "Setup\n^^^^^\n\nDo it.\n\n",
    ),
    "no import": (IMPORT + WORDS.format(""), IMPORT + WORDS.format("<Tabs />\n\n"), WORDS.format("")),
    "no definition": (WORDS.format("") + DEFINITION, WORDS.format("See [it][ref].\n\n") + DEFINITION, WORDS.format("")),
    "own footnote": (
        WORDS.format(""),
        WORDS.format("Mind it.[^1]\n\n[^1]: Ours.\n\n"),
        WORDS.format("") + "Old systems differ.[^1]\n\n[^1]: Theirs.\n\n",
    ),
    "other columns": (TABLE, TABLE + "| gamma | 0 | 5 |\n", TABLE.replace("min | max", "max | min")),
    "own nested item": (
        "- figs\n- apples\n- pears\n\n",
        "- figs\n- pears\n\n",
        "- figs\n- apples\n  - red\n- pears\n\n",
    ),
    "own subsection": ("## Old\n\nGone.\n\n## Next\n\n", "## Next\n\n", "## Old\n\nGone.\n\n### Own\n\n## Next\n\n"),
    "definition in use": (
        WORDS.format("") + DEFINITION,
        WORDS.format(""),
        "See [ref].\n\n" + WORDS.format("") + DEFINITION,
    ),
    "other figure": (
        "Wait 30 seconds here.\n\n",
        "Wait 30 seconds (half a minute) here.\n\n",
        "Wait 10 seconds here.\n\n",
    ),
    "own use of a variable": (
        "```python\nclient = connect()\nclient.open()\nfinish()\n```\n\n",
        "```python\nsession = connect()\nsession.open()\nfinish()\n```\n\n",
        "```python\nclient = connect()\nclient.open()\nfinish()\nclient.close()\n```\n\n",
    ),
    "own line of a paragraph": (
        "Back up first.\n\n",
        "!!! note\n    Back up first.\n\n",
        "Back up first.\nStop it too.\n\n",
    ),
    "another table": (
        "```toml\n[server]\nname = 'a'\n[client]\nport = 80\n```\n\n",
        "```toml\n[server]\nname = 'a'\n[client]\nport = 81\n```\n\n",
        "```toml\n[server]\nname = 'a'\nport = 80\n```\n\n",
    ),
    "another tab": (
        TAB.format("npm", "Get it.") + TAB.format("yarn", "The port is 80."),
        TAB.format("npm", "Get it.") + TAB.format("yarn", "The port is 81."),
        TAB.format("npm", "Get it.\n\nThe port is 80."),
    ),
    "no quotation": ("> Mind this.\n\n", "> Mind this.\n>\n> And that.\n\n", "Mind this.\n\n"),
    "own emphasis": ("Use the fast mode now.\n\n", "Use the **fast mode** now.\n\n", "Use the **fast** mode now.\n\n"),
    "another section": (
        "## Linux\n\nRun it.\n\n## Mac\n\nOpen the image.\n\nThe port is 80.\n\n## End\n\n",
        "## Linux\n\nRun it.\n\n## Mac\n\nOpen the image.\n\nThe port is 8080.\n\n## End\n\n",
        "## Linux\n\nRun it.\n\nThe port is 80.\n\n## End\n\n",
    ),
}


@pytest.mark.parametrize("case", MISFITS)
def test_an_edit_is_carried_only_where_it_means_the_same(case):
    old, new, target = map(around, MISFITS[case])
    assert carried(old, new, f"{old}\nIts own.\n") == f"{new}\nIts own.\n"
    with pytest.raises(DeclinedError):
        carried(old, new, target)


def test_a_line_changes_its_depth_beside_one_that_the_same_edit_rewords():
    old, new = around("- one\n- two\n- three words\n\n"), around("- one\n  - two\n- three more words\n\n")
    assert carried(old, new, f"{old}\nIts own.\n") == f"{new}\nIts own.\n"


def test_front_matter_is_not_written_as_prose():
    old, new = (f"---\ntitle: A\n{more}---\n{around()}" for more in ("", "weight: 3\n"))
    with pytest.raises(DeclinedError):
        carried(old, new, around())


@pytest.mark.parametrize(("added", "is_broken"), [("port: 80", True), ("  port: 80", False), ("host: port", False)])
def test_yaml_may_not_gain_a_key_that_it_has(added, is_broken):
    old, new = (f"```yaml\nserver:\n  name: [a, b, a]\n{line}\nport: 90\n```\n" for line in ("", added))
    assert bool(broken_fence(old, new)) == is_broken


@pytest.mark.parametrize(
    ("old", "new", "target"),
    [
        ('title: "The guide for all"', 'title: "The guide: basics for all"', "title: The guide for all"),
        ("tags:\n  - a\n  - b", "tags:\n  - a\n  - b\n  - c", "tags:\n- a\n- b"),
    ],
)
def test_front_matter_stays_the_data_that_was_meant(old, new, target):
    with pytest.raises(DeclinedError):
        carried(*(f"---\n{text}\n---\n{around()}" for text in (old, new, target)))


def test_brackets_and_tags_that_no_copy_defines_are_plain_text():
    own, added = "A List<T> has rows[0][1].\n\n", "Then use List<T> and rows[0][1].\n"
    assert carried(around(own), f"{around(own)}\n{added}", around()) == f"{around()}\n{added}"

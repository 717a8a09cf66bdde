import json
from pathlib import Path

import pytest

from docsbot.cli import main
from docsbot.review.catalog import all_rules


@pytest.fixture
def rules(capsys):
    def run(*arguments):
        assert main(["rules", *arguments]) == 0
        return capsys.readouterr().out

    return run


def test_every_rule_is_listed_once(rules):
    listed = [line.split()[0] for line in rules().splitlines()]
    assert listed == sorted({rule.id for rule in all_rules()})
    assert [rule["id"] for rule in json.loads(rules("--format", "json"))] == listed


def test_a_named_rule_is_shown_with_its_examples(rules):
    shown = rules("text/cjk-spacing", "--language", "zh")
    assert shown.endswith("会报告：\n    默认值为2。\n\n正确写法：\n    默认值为 2。\n")
    assert "text/punctuation" not in shown
    assert "text/punctuation" in rules("text")


def test_an_unknown_name_gets_the_nearest(capsys):
    assert main(["rules", "api/nmae"]) == 2
    assert "the nearest is `api/name`" in capsys.readouterr().err


def test_the_page_in_the_docs_is_current(rules):
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    assert page == rules("--format", "markdown"), "run: docsbot rules --format markdown > docs/rules.md"

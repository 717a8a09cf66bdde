"""The manual's examples work, and it says what the code does."""

import argparse
import ast
import json
import re
import shlex
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
import yaml
from markdown_it import MarkdownIt

from docs.schema import settings_schema
from docsbot.bot.commands.dispatch import COMMANDS
from docsbot.git.change import MAX_CHANGED_FILES
from docsbot.git.repository import MAX_FILE_BYTES
from docsbot.model.report import Waiver
from docsbot.model.settings import Settings
from docsbot.model.settings.loading import MAX_NESTING, MAX_SETTINGS_CHARACTERS, PRESETS, load_settings, preset_names
from docsbot.sync.merge.words import LONGEST_MERGE
from docsbot.sync.waivers import parse_waivers
from tests.helpers.support import A2, A3, DT, parse

TOP = Path(__file__).parent.parent
PAGES = {path.relative_to(TOP).as_posix(): path.read_text() for path in [*TOP.glob("*.md"), *TOP.glob("docs/**/*.md")]}
TOKENS = {name: MarkdownIt().enable("table").parse(text) for name, text in PAGES.items()}
ORIGINALS = {name: name.replace("/zh/", "/").replace(".zh.", ".") for name in PAGES if re.search(r"\bzh\b", name)}
"""For each Chinese page, the English page of the same name."""
ENGLISH = sorted(PAGES.keys() - ORIGINALS.keys())
SCHEMA = json.loads((TOP / "docs/settings.schema.json").read_text())


def fences(language, page=None):
    return [
        (name, token.content)
        for name, tokens in TOKENS.items()
        for token in tokens
        if token.type == "fence" and token.info == language and page in (None, name)
    ]


def inlines(page):
    return [child for token in TOKENS[page] for child in token.children or ()]


def rows(page):
    """Yield each row of the page's tables, as a mapping from a column's header to the cell's Markdown."""
    header, cells, in_row = None, [], False
    for token in TOKENS[page]:
        if token.type == "table_open":
            header = None
        elif token.type == "tr_open":
            cells, in_row = [], True
        elif token.type == "inline" and in_row:
            cells.append(token.content)
        elif token.type == "tr_close":
            in_row = False
            if header:
                yield dict(zip(header, cells, strict=True))
            header = header or cells


def is_settings(text):
    document = yaml.safe_load(text)
    return isinstance(document, dict) and not document.keys().isdisjoint(Settings.__struct_fields__)


@pytest.mark.parametrize(
    ("page", "text"), [each for each in fences("yaml") if is_settings(each[1])], ids=lambda v: v[:20]
)
def test_settings_examples_load(page, text):
    assert load_settings(text, page) != Settings()


COMMAND_LINES = [
    line for _, text in fences("sh") for line in text.replace("\\\n", " ").split("\n") if line.startswith("docsbot ")
]


@pytest.mark.parametrize("line", COMMAND_LINES)
def test_command_examples_use_real_options(line):
    _, command, *words = shlex.split(line.partition(" > ")[0], comments=True)
    parser = argparse.ArgumentParser(allow_abbrev=False)
    import_module(f"docsbot.cli.{command}").add_arguments(parser)
    assert parser.parse_known_args(words)[1] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for address in (child.attrs.get("href") or child.attrs.get("src") or "" for child in inlines(page)):
        if address and "://" not in address:
            name, _, anchor = unquote(address).partition("#")
            target = (TOP / page).parent / name if name else TOP / page
            assert target.exists(), address
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], address


def test_the_three_layouts_shown_give_one_entry():
    entries = [entry for _, text in fences("markdown", "docs/support-pages.md") for entry in parse(text).entries()]
    assert [(entry.name, entry.support, entry.dtypes) for entry in entries] == [
        ("torch.erf", {A2: True, A3: True, DT: False}, ("fp16", "fp32"))
    ] * 3


def test_the_waivers_shown():
    ((_, text),) = fences("text", "docs/versions.md")
    assert parse_waivers(text) == [
        Waiver(("2.7.1",)),
        Waiver(("2.7.1", "2.9"), ("torch.erfc", "overview.md"), "new in 2.10"),
    ]


def test_the_schema_is_current():
    assert json.loads(settings_schema()) == SCHEMA, "run `make docs`"


@pytest.mark.parametrize("preset", preset_names())
def test_the_schema_accepts_each_preset_and_not_a_misspelt_key(preset):
    document = yaml.safe_load((PRESETS / f"{preset}.yml").read_text())
    document.pop("recognised_by", None)
    validator = jsonschema.Draft202012Validator(SCHEMA)
    assert validator.is_valid(document)
    assert not validator.is_valid(document | {"versions": {"dir": []}})


def test_every_setting_is_documented():
    spans = [child.content for page in ENGLISH for child in inlines(page) if child.type == "code_inline"]
    documented = set(
        re.findall(r"\w+", " ".join([*spans, *(text for page, text in fences("yaml") if page in ENGLISH)]))
    )
    assert {key for section in SCHEMA["$defs"].values() for key in section["properties"]} - documented == set()


@pytest.mark.parametrize(
    "limit", [MAX_FILE_BYTES, MAX_CHANGED_FILES, MAX_SETTINGS_CHARACTERS, MAX_NESTING, LONGEST_MERGE]
)
def test_the_limits_are_stated(limit):
    assert f" {limit:,} " in PAGES["docs/security.md"]


def examples(page):
    """The page's commands and settings, without the comments and reasons that are written in its own language."""
    lines = [line for kind in ("sh", "text") for _, text in fences(kind, page) for line in text.splitlines()]
    commands = [re.split(r" +# | -- ", line)[0] for line in lines]
    return [*commands, *(yaml.safe_load(text) for _, text in fences("yaml", page))]


@pytest.mark.parametrize(("chinese", "english"), ORIGINALS.items())
def test_chinese_examples_are_those_of_the_english_page(chinese, english):
    # One Chinese page covers what three English pages say about evidence.
    pages = [english, "docs/probes.md", "docs/results.md"] if english == "docs/evidence.md" else [english]
    shown = [each for page in pages for each in examples(page)]
    assert [each for each in examples(chinese) if each not in shown] == []


def reference(page, heading, default):
    """Map the names in the column under `heading` to the code and the numbers that their default holds."""
    return {
        tuple(re.findall(r"`(.+?)`", row[heading])): re.findall(r"`.+?`|\d+", row.get(default, ""))
        for row in rows(page)
        if heading in row
    }


@pytest.mark.parametrize(("chinese", "english"), ORIGINALS.items())
def test_chinese_tables_have_the_english_names_and_defaults(chinese, english):
    headings = {"Command": "命令", "Option": "选项", "Key": "配置项", "Variable": "环境变量", "Verdict": "结论"}
    for heading, translated in headings.items():
        assert reference(chinese, translated, "默认值") == reference(english, heading, "Default")


@pytest.mark.parametrize(("page", "heading"), [("docs/commands.md", "Command"), ("docs/zh/commands.md", "命令")])
def test_the_comment_commands_listed_are_those_of_the_bot(page, heading):
    assert [row[heading].strip("`").split()[1] for row in rows(page) if heading in row] == list(COMMANDS)


def test_each_section_of_the_settings_is_listed():
    assert {row["Key"].strip("`") for row in rows("docs/settings.md") if "Key" in row} == set(
        Settings.__struct_fields__
    )


def test_the_glossaries_agree_and_use_the_words_of_the_messages():
    terms = {row["Term"]: row["Chinese"] for row in rows("docs/glossary.md")}
    chinese = {row["英文"]: row["术语"] for row in rows("docs/zh/glossary.md")}
    assert chinese.keys() == terms.keys()
    assert {term: word for term, word in terms.items() if word}.items() <= chinese.items()
    messages = " ".join(
        ast.unparse(node.args[1])
        for path in TOP.glob("src/docsbot/**/*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Message"
    )
    assert [word for word in terms.values() if word not in messages] == []

"""The manual's examples work, and it says what the code does."""

import argparse
import json
import re
import shlex
from importlib import import_module
from pathlib import Path

import jsonschema
import pytest
import yaml
from markdown_it import MarkdownIt

from docs.schema import settings_schema
from docsbot.git.change import MAX_CHANGED_FILES
from docsbot.git.repository import MAX_FILE_BYTES
from docsbot.model.report import Waiver
from docsbot.model.settings import Settings
from docsbot.model.settings.loading import MAX_NESTING, MAX_SETTINGS_CHARACTERS, PRESETS, load_settings, preset_names
from docsbot.sync.merge.words import LONGEST_MERGE
from docsbot.sync.waivers import parse_waivers
from tests.helpers.support import A2, A3, DT, parse

TOP = Path(__file__).parent.parent
PAGES = {path.relative_to(TOP).as_posix(): path.read_text() for path in [*TOP.glob("*.md"), *TOP.glob("docs/*.md")]}
TOKENS = {name: MarkdownIt().enable("table").parse(text) for name, text in PAGES.items()}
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
            name, _, anchor = address.partition("#")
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
    spans = [child.content for page in PAGES for child in inlines(page) if child.type == "code_inline"]
    documented = set(re.findall(r"\w+", " ".join([*spans, *(text for _, text in fences("yaml"))])))
    assert {key for section in SCHEMA["$defs"].values() for key in section["properties"]} - documented == set()


@pytest.mark.parametrize(
    "limit", [MAX_FILE_BYTES, MAX_CHANGED_FILES, MAX_SETTINGS_CHARACTERS, MAX_NESTING, LONGEST_MERGE]
)
def test_the_limits_are_stated(limit):
    assert f" {limit:,} " in PAGES["docs/security.md"]

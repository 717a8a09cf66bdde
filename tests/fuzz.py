"""Random damage to support pages and prose. The tests run a few hundred seeds; `make fuzz` runs for minutes."""

import random
import sys
import time
from itertools import count

from docsbot.model.errors import DocsbotError
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import PatchedTree
from docsbot.pages.entries import split_fields
from docsbot.review.catalog import all_rules
from docsbot.review.page import DocsPage
from docsbot.site.change import Copy
from docsbot.site.docs_tree import DocsTree
from docsbot.site.entry_changes import entry_changes
from docsbot.site.placeholders import expand, templatize
from docsbot.site.versions import Version
from docsbot.sync.carry import carry_edits
from docsbot.sync.declining import DeclinedError
from docsbot.sync.merge.page import merge_page
from docsbot.sync.merge.steps import apply_steps
from docsbot.sync.waivers import parse_waivers
from tests.helpers.drift import LAYOUTS, drifted, edited, invented
from tests.helpers.support import NEWEST, SETTINGS, VOCABULARY, at, parse

VERSION = Version("docs/pytorch_2-10-0", NEWEST, (2, 10, 0))
OLDER = Version("docs/pytorch_2-9-0", "2.9.0", (2, 9, 0))
WITHOUT_MENUS = load_settings(SETTINGS + "  menus: []\n")
PAGE_RULES = [rule for rule in all_rules() if "blocks sync" in rule.tags or rule.id == "support/stray-field"]
SCRAPS = [
    *(
        "\n",
        "\n\n",
        " ",
        "|",
        "\\",
        "`",
        "```",
        "~~~",
        "<!--",
        "-->",
        "</div>",
        "<div>",
        "<br>",
        "**",
        "：",
        "，",
        "#",
        "- ",
    ),
    *(
        "[",
        "](",
        ")",
        "&#10004;",
        "&#x0;",
        "&amp",
        "是",
        "否",
        "支持",
        "fp3",
        "bf16",
        "/2.10/",
        "\x00",
        "\r",
        "\u2028",
        "ſ",
        "İ",
    ),
    *(
        "\n### ",
        '\n> <font size="3">',
        "\n|--|--|\n",
        "\n**是否支持**：",
        "\n<<<<<<< a\n",
        ": ",
        "? ",
        "!!set ",
        "*a",
        "{",
        "'",
    ),
]
WORDS = [
    "the",
    "server",
    "`port`",
    "v2.10",
    "is",
    "optional",
    "retry",
    "10",
    "(default)",
    "配置",
    "文件",
    "see",
    "/docs/a.md",
]


def damaged(chance, text, times):
    for _ in range(times):
        start = chance.randrange(len(text) + 1)
        piece = text[start : start + chance.choice([1, 3, 20, 200])]
        text = text[:start] + chance.choice(["", piece * 2, chance.choice(SCRAPS)]) + text[start + len(piece) :]
    return text


def _sentence(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(1, 9)))


def _paragraph(chance):
    lines = [_sentence(chance) for _ in range(chance.randint(1, 3))]
    forms = [lines, [f"## {lines[0]}"], [f"- {line}" for line in lines], ["```sh", *lines, "```"]]
    return [*chance.choice(forms), ""]


def _reworded(chance, lines):
    lines = list(lines)
    for _ in range(chance.randint(1, 3)):
        index = chance.randrange(len(lines) + 1)
        old = lines[index : index + 1]
        swapped = [line.replace(chance.choice(WORDS), chance.choice(WORDS), 1) for line in old]
        lines[index : index + 1] = chance.choice(
            [[], swapped, swapped, [_sentence(chance), *old], [*_paragraph(chance), *old]]
        )
    if chance.random() < 0.3:
        paragraphs = "\n".join(lines).split("\n\n")
        return "\n\n".join(_with_one_moved(chance, paragraphs)).split("\n")
    return lines


def _with_one_moved(chance, items):
    items = list(items)
    moved = items.pop(chance.randrange(len(items)))
    items.insert(chance.randint(0, len(items)), moved)
    return items


def three_pages(chance):
    """A page, an edit to it, and another version's copy."""
    if chance.random() < 0.4:
        lines = [line for _ in range(chance.randint(1, 6)) for line in _paragraph(chance)]
        return ["\n".join(each) for each in (lines, _reworded(chance, lines), _reworded(chance, lines))]
    items, write = invented(chance, "torch"), chance.choice(list(LAYOUTS.values()))
    after = edited(chance, items)
    after = _with_one_moved(chance, after) if chance.random() < 0.3 else after
    return [at(NEWEST, write(each)) for each in (items, after, drifted(chance, items))]


def fuzz_parsers(seed):
    chance = random.Random(seed)
    before, after, _ = three_pages(chance)
    text = damaged(chance, after, chance.randint(1, 12))
    for links in (WITHOUT_MENUS.versions.links, ()):
        assert expand(templatize(text, VERSION, links), VERSION) == text
    old, new = parse(before), parse(text)
    assert apply_steps(new, []) == text
    for index in new.entry_indexes:
        fields = split_fields(new.blocks[index], VOCABULARY).values()
        assert "".join(field.prefix + field.value for field in fields) == new.blocks[index].text
    docs = DocsTree(PatchedTree(None, {}), WITHOUT_MENUS)
    page, base = (DocsPage("page.md", expand(side.text, VERSION), docs, side, VERSION) for side in (new, old))
    page.compare_with(base)
    entry_changes(old, new)
    for found in (found for rule in PAGE_RULES for found in rule.check(page)):
        assert 1 <= found.line <= text.count("\n") + 1
    parse_waivers(damaged(chance, "/docsbot skip-versions 2.9 torch.abs -- why\n" * 2, 3))
    try:
        load_settings(damaged(chance, SETTINGS + "rules: {mirror/missing: off}\nsupport:\n  member: '(a)'\n", 2))
    except DocsbotError as error:
        assert "\n" not in str(error)  # noqa: PT017 - accepting the settings is as right as refusing them


def _synced(base, new, target_base, target):
    """The target with the edit, or None where sync would decline."""
    try:
        return carry_edits(Copy(VERSION, "a", "a", base, new), Copy(OLDER, "b", "b", target_base, target)).new
    except DeclinedError:
        return None


def fuzz_merge(seed):
    chance = random.Random(seed)
    texts = three_pages(chance)
    is_whole = chance.random() < 0.7
    base, new, target = (parse(text if is_whole else damaged(chance, text, chance.randint(0, 2))) for text in texts)
    copy, result = _synced(base, new, base, base), _synced(base, new, target, target)
    merge_page(base, new, base, target)
    if not is_whole:
        return
    assert copy
    assert copy.text.split() == new.text.split()
    if result:
        assert _synced(base, new, target, result).text == result.text
        assert result.text.count("<div") == result.text.count("</div>")
        assert set(result.text.split()) <= {*target.text.split(), *new.text.split()} or result.entry_indexes


TARGETS = {"parsers": fuzz_parsers, "merge": fuzz_merge}


def main(minutes):
    for name, target in TARGETS.items():
        deadline, first = time.monotonic() + minutes * 60, random.randrange(10**9)
        for seed in count(first):
            if time.monotonic() > deadline:
                break
            try:
                target(seed)
            except Exception as error:
                error.add_note(f"{name}, seed {seed}")
                raise
        print(f"{name}: {seed - first:,} inputs from seed {first}, no failure", flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10)

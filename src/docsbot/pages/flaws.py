"""What a line can get wrong by standing in another page than the one it was written for.

Real pages have such flaws too, so only those that an edit adds mean anything.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from docsbot.pages.data import FRONT_MATTER, front_matter
from docsbot.pages.markup import is_delimiter_row, is_left_open, masked, row_texts, width

LIST_ITEM = re.compile(r"(?:([-*+])|(\d{1,9})[.)])[ \t]")
_TAG = re.compile(r"(?m)^ *+(?:<|\{\{[<%] ?|\{%-? ?)(/|end)?([A-Za-z][\w-]*+)")
# What the lines that are indented below it belong to: an item, an admonition, a tab, a directive, a tag or a note.
_CONTAINER = r"[-*+:][ \t]|\d+[.)]|!!!|\?\?\?|===|\.\. |[<{:]|\[\^|.*[:：]$"
_NESTING = r"\n[-*+ \t0-9]"
_CODE_SPAN = r"`[^`\n]*+`"
_CODE_INDENT = 4


def adds_flaws(before: str, after: str, source_before: str, source_after: str) -> bool:
    """Whether an edit gives its page a flaw that the same edit did not give the source."""
    texts = before, after, source_before, source_after
    closed = cache(lambda: {name for text in texts for end, name in _TAG.findall(text) if end})
    defined = cache(lambda: {name for text in texts for name in _definitions(text)})
    gained = _new_flaws(before, after, closed, defined)
    return bool(gained and gained - _new_flaws(source_before, source_after, closed, defined))


def front_matter_lines(text: str) -> list[str]:
    found = re.match(FRONT_MATTER, text)
    return (found[2] or "").splitlines() if found else []


def _new_flaws(
    old: str, new: str, closed_tags: Callable[[], set[str]], defined: Callable[[], set[str]]
) -> Counter[str]:
    """Only the paragraphs that differ are read, unless they open, close, nest or name something."""
    visible = masked(old), masked(new)
    edited = _differing(*visible)
    is_rebalanced = _open_markers(edited[0]) != _open_markers(edited[1])
    has_names = any(_uses(text) or "import " in text for text in edited)
    is_nested = any(re.search(_NESTING, f"\n{text}") for text in edited)
    sections = _differing(*visible, "\n#") if is_nested else ("", "")
    written = _differing(old, new)
    may_open = any(re.search("```|~~~|<!--|-->", text) for text in written)
    sides = []
    for text, seen, edited_seen, edited_text, section in zip(
        (old, new), visible, edited, written, sections, strict=True
    ):
        unpaired = _open_markers(seen) if is_rebalanced else {}
        flaws = Counter(
            {name: abs(count) for name, count in unpaired.items() if name == ":::" or name in closed_tags()}
        )
        flaws["open fence"] = may_open and is_left_open(text)
        underlined = re.findall(r"(?m)^(\S.*)\n(([=~^-])\3{3,}+)$", edited_text)
        flaws["short underline"] = sum(width(title) > len(underline) for title, underline, _ in underlined)
        flaws.update(_misnested(section))
        flaws.update(_misnamed(seen, defined()) if has_names and defined() else ())
        sides.append(flaws + _in_paragraphs(edited_seen))
    if front_matter_lines(old) != front_matter_lines(new):
        sides = [flaws + _in_front_matter(text) for flaws, text in zip(sides, (old, new), strict=True)]
    return sides[1] - sides[0]


def _differing(old: str, new: str, between: str = "\n\n") -> tuple[str, str]:
    before, after = Counter(old.split(between)), Counter(new.split(between))
    return between.join((before - after).elements()), between.join((after - before).elements())


def _open_markers(text: str) -> dict[str, int]:
    """How many more times each tag or admonition is opened than closed."""
    counts = Counter({":::": len(re.findall(r"(?m)^ *+:::", text)) % 2})
    for closing, name in _TAG.findall(text):
        counts[name] += -1 if closing else 1
    return {name: count for name, count in counts.items() if count}


def _in_paragraphs(text: str) -> Counter[str]:
    grids = re.findall(r"(?m)^ *+\+[-=+]++\n(?: *+[|+].*\n?)++", text) if "+-" in text else ()
    borders = ({len(line.rstrip()) for line in grid.splitlines() if "+-" in line or "+=" in line} for grid in grids)
    paragraphs = re.sub(_CODE_SPAN, "", text).split("\n\n") if "**" in text else ()
    return Counter(
        {
            "ragged row": _ragged_rows(text),
            "ragged grid": sum(len(lengths) > 1 for lengths in borders),
            "open emphasis": sum(paragraph.count("**") % 2 for paragraph in paragraphs),
            "half a quotation": len(re.findall(r"(?m)^>.*+\n[^>\s]|^[^>\s].*+\n>", text)),
        }
    )


def _ragged_rows(text: str) -> int:
    ragged = 0
    for table in re.findall(r"(?m)(?:^ *+\|.*\n?)++", text):
        rows = table.splitlines()
        if len(rows) > 1 and is_delimiter_row(rows[1]):
            widths = [len(row_texts(row)) for row in rows]
            ragged += len(rows) - widths.count(widths[1])
    return ragged


def _in_front_matter(text: str) -> Counter[str]:
    lines = "\n".join(front_matter_lines(text))
    keys = re.findall(r"(?m)^([\w-]++) *+[:=]", lines)
    return Counter(
        {
            "repeated key": len(keys) - len(set(keys)),
            "unreadable front matter": int(bool(keys) and not front_matter(text)),
            # YAML reads the deeper item as more words of the one above it.
            "uneven items": len(re.findall(r"(?m)^( *+)- [^:\n]*+\n\1 ++- ", lines)),
        }
    )


def _definitions(text: str) -> list[str]:
    """Link labels and footnotes in their brackets, and the components that MDX imports."""
    labels = re.findall(r"\n *+(\[[^\]\n]++\]):", f"\n{text}")
    imports = re.findall(r"\nimport ([^'\";]{1,500}?)\sfrom ['\"]", f"\n{text}")
    return [*map(str.casefold, labels), *re.findall(r"\b[A-Z]\w*+", " ".join(imports))]


def _uses(text: str) -> set[str]:
    prose = re.sub(_CODE_SPAN, "", text)
    return {*map(str.casefold, re.findall(r"\[[^\[\]\n]++\](?![(\[])", prose)), *re.findall(r"<([A-Z]\w*+)", prose)}


def _misnamed(text: str, defined: set[str]) -> Iterator[str]:
    """`defined` are the names that some copy of the page defines. Any other may be plain text, or global."""
    own = Counter(_definitions(text))
    yield from (f"undefined {name}" for name in (_uses(text) & defined) - own.keys())
    yield from (f"repeated {name}" for name, count in own.items() if count > 1)


def _misnested(text: str) -> Iterator[str]:
    """Each line is held against the line that it is indented under, and the one before it at its own depth."""
    above: list[tuple[int, str]] = []
    follows_blank = False
    for line in text.expandtabs(_CODE_INDENT).split("\n"):
        words = line.strip()
        if words and "\0" not in words:
            indent, sibling, was_deeper = len(line) - len(line.lstrip()), None, False
            while above and above[-1][0] >= indent:
                depth, last = above.pop()
                sibling, was_deeper = last if depth == indent else None, True
            if was_deeper and sibling is None and above:
                yield "uneven indentation"
            elif (
                above
                and follows_blank
                and indent - above[-1][0] >= _CODE_INDENT
                and not re.match(_CONTAINER, above[-1][1])
            ):
                yield "stray indentation"
            if sibling and (first := LIST_ITEM.match(sibling)) and (second := LIST_ITEM.match(words)):
                if first[1] != second[1]:
                    yield "mixed markers"
                elif first[2] and int(second[2]) not in (1, int(first[2]) + 1):
                    yield "misnumbered step"
            above.append((indent, words))
        follows_blank = not words

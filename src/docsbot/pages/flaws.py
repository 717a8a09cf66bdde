"""What a line can get wrong by standing in another page than the one it was written for.

Real pages have such flaws too, so they only mean something as a difference between two texts.
"""

import re
from collections import Counter
from collections.abc import Iterator

from docsbot.pages.markup import masked

_ITEM = re.compile(r"(?:([-*+])|(\d{1,9})[.)])[ \t]")
# What the lines that are indented below it belong to: an item, an admonition, a tab, a directive, a tag or a note.
_CONTAINER = re.compile(r"[-*+:][ \t]|\d+[.)]|!!!|\?\?\?|===|\.\. |[<{:]|\[\^|.*[:：]$")
_CODE_INDENT = 4


def front_matter(text: str) -> str:
    found = re.match(r"(?s)(---|\+\+\+)\n(.*?)\n\1", text)
    return found[2] if found else ""


def nesting_flaws(text: str) -> Counter[str]:
    """In lists, indented blocks and grid tables. `text` holds whole sections, with their code masked."""
    flaws = Counter(_misnested(text))
    for table in re.findall(r"(?m)^ *+\+[-=+]++\n(?: *+[|+].*\n?)++", text):
        flaws["ragged grid"] += len({len(line.rstrip()) for line in table.splitlines() if "+-" in line}) - 1
    return flaws


def naming_flaws(text: str) -> set[str]:
    """The link labels, footnotes and components that a page uses without defining them, or defines twice."""
    visible = re.sub(r"`[^`\n]*+`", "", masked(text))
    labels = Counter(label.casefold() for label in re.findall(r"(?m)^ *+\[([^\]\n]++)\]:", visible))
    used = re.findall(r"\]\[([^\[\]\n]++)\]", visible) + re.findall(r"\[(\^[^\]\s]++)\]", visible)
    imported = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^(?:import|export) (?:[^{\n]*+\{[^}]*+|.*)", visible))))
    return {
        *(f"undefined {label}" for label in map(str.casefold, used) if label not in labels),
        *(f"repeated {label}" for label, count in labels.items() if count > 1),
        *(f"undefined <{name}>" for name in re.findall(r"<([A-Z]\w*+)", visible) if name not in imported),
    }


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
                above and follows_blank and indent - above[-1][0] >= _CODE_INDENT and not _CONTAINER.match(above[-1][1])
            ):
                yield "stray indentation"
            if sibling and (first := _ITEM.match(sibling)) and (second := _ITEM.match(words)):
                if first[1] != second[1]:
                    yield "mixed markers"
                elif first[2] and int(second[2]) not in (1, int(first[2]) + 1):
                    yield "misnumbered step"
            above.append((indent, words))
        follows_blank = not words

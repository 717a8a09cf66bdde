"""Markdown blocks that hold whatever is put in them."""

import re
from collections.abc import Sequence
from urllib.parse import quote as percent_encode


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    # A pipe ends a cell even inside a code span, and backslashes before it would undo its escape.
    lines = [[re.sub(r"\\*+\|", r"\\|", cell) for cell in row] for row in (header, ["---"] * len(header), *rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def fenced(text: str, language: str) -> str:
    fence = "`" * max(3, max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def link(text: str, url: str | None) -> str:
    return f"[{text}]({percent_encode(url, safe=':/?#&=%+,;~')})" if url else text


def paragraphs(*texts: str) -> str:
    """Empty ones are left out."""
    return "\n\n".join(filter(None, texts))


def is_safe_to_quote(text: str) -> bool:
    """Other robots obey a line such as `/lgtm` even inside a code block, and a comment cannot carry every character."""
    return not re.search(r"(?m)^[^\S\n]*/[A-Za-z][\w-]*(?!\S)|[\0\r\v\f\x85\u2028\u2029\ud800-\udfff]", text)

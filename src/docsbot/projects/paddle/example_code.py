"""The Python in the examples of a page. It is parsed, never run."""

import ast
import re
from textwrap import dedent

from docsbot.pages.markdown_blocks import CodeBlock
from docsbot.pages.python import parse_python
from docsbot.review.prose import HAN

LONGEST_EXAMPLE = 50_000


def parse_example(example: CodeBlock) -> ast.Module | SyntaxError | None:
    """None for an example that is not meant as a Python program, or is too long to read."""
    if example.language not in ("python", "py") or len(example.code) > LONGEST_EXAMPLE or ">>>" in example.code:
        return None
    # A line of Chinese among the code is a remark that lacks its `#`, which misleads nobody.
    lines = re.sub(rf"(?m)^[^\n#('\"]*?[{HAN}].*", "", dedent(example.code)).split("\n")
    for index in stray_commas(example.code):
        lines[index] = lines[index].replace("，", ",")
    return parse_python("\n".join(lines))


def stray_commas(code: str) -> list[int]:
    """The index of each line with a full-width comma in its code, and not in a string, a comment or a remark."""
    code = re.sub(r"(?s)(\"{3}|'{3}).*?(?:\1|\Z)", lambda string: '"\n' * string[0].count("\n") + '"', code)
    lines = (re.sub("'[^'，]*+'|\"[^\"，]*+\"", "", line) for line in code.split("\n"))
    return [
        index
        for index, line in enumerate(lines)
        if "，" in line and line.replace("，", "").isascii() and not re.search("[#'\"]", line)
    ]


def uses_api(code: str, api: str) -> bool:
    """Its last name is enough, since a method is called on an object. An operator is used without its name."""
    name = api.rpartition(".")[2]
    return name.startswith("__") or bool(re.search(rf"(?m)^[^#\n]*?\b{re.escape(name)}\b", code, re.ASCII))
